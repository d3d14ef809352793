local seed, total = 21, 0

local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function key_of(trade) return trade.x * 65536 + trade.y end

for _ = 1, 100 do
  local trades, turnover, count = {}, {}, 0
  for i = 1, 5000 do trades[i] = {x = roll(50), y = roll(50), price = roll(1000), number = i - 1} end
  for _ = 1, 8 do
    for _, trade in ipairs(trades) do
      local key = key_of(trade)
      if not turnover[key] then turnover[key], count = 0, count + 1 end
      turnover[key] = turnover[key] + trade.price
    end
  end
  table.sort(trades, function(a, b) return a.price < b.price or a.price == b.price and a.number < b.number end)
  total = total + count + turnover[key_of(trades[101])] + trades[2501].number
end
print("result " .. total)
