local known, words, seed = {}, {}, 2
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function reach(first)
  local steps, queue, total = {[first] = 0}, {first}, 0
  for _, word in ipairs(queue) do
    total = total + steps[word]
    for i = 1, #word do
      for code = 97, 108 do
        local other = word:sub(1, i - 1) .. string.char(code) .. word:sub(i + 1)
        if known[other] and not steps[other] then
          steps[other] = steps[word] + 1
          queue[#queue + 1] = other
        end
      end
    end
  end
  return total
end

while #words < 3000 do
  local word = ""
  for _ = 1, 4 do word = word .. string.char(97 + roll(12)) end
  if not known[word] then words[#words + 1] = word end
  known[word] = true
end
local total = 0
for i = 1, 30 do total = total + reach(words[i]) end
print("result " .. total)
