local ALPHABET, words, seed = "etaoinshrdlucmfwypvbgkqjxz", {}, 11
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function masked(word, tried)
  local shown = ""
  for i = 1, #word do shown = shown .. (tried:find(word:sub(i, i), 1, true) and word:sub(i, i) or "_") end
  return shown
end

local function shifted(word, by)
  local out = ""
  for i = 1, #word do out = out .. string.char(97 + (word:byte(i) - 97 + by) % 26) end
  return out
end

local function misses(word)
  local tried, count = "", 0
  while masked(word, tried) ~= word do
    local letter = ALPHABET:sub(#tried + 1, #tried + 1)
    tried = tried .. letter
    if not word:find(letter, 1, true) then count = count + 1 end
  end
  return count
end

for i = 1, 1000 do
  local word = ""
  for _ = 1, 4 + roll(9) do
    local at = roll(26) + 1
    word = word .. ALPHABET:sub(at, at)
  end
  words[i] = word
end
local total = 0
for by = 0, 25 do
  for _, word in ipairs(words) do total = total + misses(shifted(word, by)) end
end
print("result " .. total)
