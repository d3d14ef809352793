local VERBS = {"Take", "drop", "EXAMINE", "open", "whistle"}
local THINGS = {"lantern", "Rope", "mailbox", "screwdriver", "key", "sandwich"}
local carried, seed = {}, 1
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function answer(command)
  local words = {}
  for word in command:lower():gmatch("%S+") do words[#words + 1] = word end
  local thing = words[#words]
  if words[1] == "take" then
    carried[thing] = (carried[thing] or 0) + 1
    return "You now have " .. carried[thing] .. " of the " .. thing .. "."
  end
  if words[1] == "drop" then carried[thing] = 0; return "The " .. thing .. " is gone." end
  if words[1]:sub(1, 4) == "exam" then return (("It is a plain THING."):gsub("THING", thing)) end
  return "You cannot " .. table.concat(words, " ") .. "."
end

local total = 0
for _ = 1, 400000 do
  local command = " " .. VERBS[roll(5) + 1] .. " the "
  total = total + #answer(command .. THINGS[roll(6) + 1])
end
print("result " .. total)
