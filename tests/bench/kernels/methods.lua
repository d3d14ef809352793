local floor = math.floor

---@type fun(parent: table?): table
local function class(parent)
  local made = setmetatable({}, parent)
  made.__index = made
  return made
end

local Thing = class()
---@return integer
function Thing:armour() return 1 end
---@param force integer
function Thing:hurt(force)
  self.health = self.health - floor(force / self:armour())
  if self.health < 0 then self.health = self.health + 1000 end
end
---@param distance integer
function Thing:advance(distance) self.steps = (self.steps + distance) % 1009 end

local Animal = class(class(Thing))
---@return integer
function Animal:armour() return 2 end
local Mammal = class(Animal)
local Wolf, Boar, Hare = class(Mammal), class(Mammal), class(Mammal)
---@return integer
function Boar:armour() return 3 + Mammal.armour(self) end
---@param distance integer
function Hare:advance(distance) Mammal.advance(self, 2 * distance) end

local kinds, herd = { Wolf, Boar, Hare }, {}
for i = 0, 999 do herd[i + 1] = setmetatable({ health = 100, steps = 0 }, kinds[i * i % 7 % 3 + 1]) end
for round = 0, 5999 do
  for i = 1, #herd do
    herd[i]:hurt(round % 50)
    herd[i]:advance(i - 1)
  end
end
local total = 0
for _, beast in ipairs(herd) do total = total + beast.health + beast.steps end
print("result " .. total)
