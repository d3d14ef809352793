local deck, seed = {}, 7
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end
local function by_rank(a, b) return a.rank < b.rank end

local function deal()
  local hand = {}
  for i = 1, 5 do
    local other = i + roll(53 - i)
    deck[i], deck[other] = deck[other], deck[i]
    hand[i] = deck[i]
  end
  table.sort(hand, by_rank)
  return hand
end

local function worth(hand)
  local counts, is_flush, matches = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, true, 0
  for _, card in ipairs(hand) do
    counts[card.rank] = counts[card.rank] + 1
    if card.suit ~= hand[1].suit then is_flush = false end
  end
  for _, count in ipairs(counts) do matches = matches + count * (count - 1) / 2 end
  return matches + (is_flush and 20 or 0) + (matches == 0 and hand[5].rank - hand[1].rank == 4 and 10 or 0)
end

for i = 0, 51 do deck[i + 1] = {rank = i % 13 + 1, suit = math.floor(i / 13)} end
local total = 0
for _ = 1, 600000 do total = total + worth(deal()) end
print("result " .. total)
