local fields, total = {}, 0

---@type fun(text: string, separator: string, parts: string[])
local function split(text, separator, parts)
  local start, count = 1, 1
  local stop = text:find(separator, start, true)
  while stop do
    parts[count], count, start = text:sub(start, stop - 1), count + 1, stop + #separator
    stop = text:find(separator, start, true)
  end
  parts[count] = text:sub(start)
end

for round = 0, 299999 do
  split("hero" .. round % 97 .. "," .. round .. ",sword of " .. round % 13 .. " winds," .. round * 7 % 1000, ",", fields)
  local label = fields[3]:sub(fields[3]:find(" of ", 1, true) + 4):upper() .. ("0"):rep(5 - #fields[4]) .. fields[4]
  total = total + tonumber(fields[2]) % 7 + #label
  for i = 1, #label do total = total + label:byte(i) end
  total = total % 1000003
end
print("result " .. total)
