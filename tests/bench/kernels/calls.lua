local state, floor = 7, math.floor

---@type fun(value: integer, low: integer, high: integer): integer
local function limit(value, low, high) return math.max(low, math.min(value, high)) end

---@type fun(range: integer): integer
local function next_random(range)
  state = state * 1103 % 1000003
  return state % range
end

---@type fun(attack: integer, armour: integer, roll: integer): integer
local function damage(attack, armour, roll)
  local dealt = limit(attack - armour, 1, 40)
  if roll < 5 then return 0 end
  if roll > 94 then dealt = dealt * 2 end
  for bonus = roll, 71, -10 do dealt = dealt + limit(floor(bonus / 8), 9, 11) end
  return limit(dealt + floor(roll / 10), 0, 99)
end

local total = 0
for round = 0, 5999999 do total = (total + damage(round % 60, round % 17, next_random(100))) % 1000003 end
print("result " .. total)
