local army, seed, fallen = {}, 8, 0
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end
local function class(parent, fields) fields.__index = fields; return setmetatable(fields, parent) end

local Soldier = class(nil, {health = 60})
function Soldier:damage() return self.power end
function Soldier:hurt(amount) self.health = self.health - amount end
function Soldier:act()
  if self.wait > 0 then self.wait = self.wait - 1
  else self.foe:hurt(self:damage()); self.wait = 2 end
end
local Knight = class(Soldier, {health = 90})
function Knight:hurt(amount) self.health = self.health - math.floor(amount / 2) - 1 end
local Archer = class(Soldier, {})
function Archer:damage() return self.power + math.modf(self.health / 20) end
local KINDS = {Soldier, Knight, Archer}

local function recruit()
  local kind = KINDS[roll(3) + 1]
  return setmetatable({health = kind.health, power = 5, wait = 0, is_gone = false, foe = false}, kind)
end

for i = 1, 2000 do army[i] = recruit() end
for _ = 1, 4000 do
  for i, soldier in ipairs(army) do
    if not soldier.foe or soldier.foe.is_gone then soldier.foe = army[(i + 2 * roll(1000)) % 2000 + 1] end
    soldier:act()
  end
  for i = 1, #army do
    if army[i].health <= 0 then army[i].is_gone = true; army[i] = recruit(); fallen = fallen + 1 end
  end
end
print("result " .. fallen)
