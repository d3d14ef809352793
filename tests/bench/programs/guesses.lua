local words, seed = {}, 17

local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function marks(guess, answer)
  local unmatched, result = {}, ""
  for i = 1, #answer do
    local letter = answer:byte(i)
    if guess:byte(i) ~= letter then unmatched[letter] = (unmatched[letter] or 0) + 1 end
  end
  for i = 1, #guess do
    local letter = guess:byte(i)
    if letter == answer:byte(i) then
      result = result .. "G"
    elseif (unmatched[letter] or 0) > 0 then
      unmatched[letter] = unmatched[letter] - 1
      result = result .. "y"
    else
      result = result .. "."
    end
  end
  return result
end

for i = 1, 1200 do
  local word = ""
  while #word < 5 do
    local position = roll(20) + 1
    word = word .. ("eeaarriotnslcudpmhgb"):sub(position, position)
  end
  words[i] = word
end
local total = 0
for _, guess in ipairs(words) do
  for _, answer in ipairs(words) do
    local result = marks(guess, answer)
    if result == "....." then total = total + 1
    elseif result:sub(1, 2) == "Gy" then total = total + 5
    elseif result:find("GG", 1, true) then total = total + 3 end
  end
end
print("result " .. total)
