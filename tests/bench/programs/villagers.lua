local stock, people = 0, {}

local function class(parent)
  local own = setmetatable({}, parent)
  own.__index = own
  return own
end

local Villager = class()
function Villager:yield() return 1 end
function Villager:think()
  if self.state == "idle" then
    self.state = self.energy < 20 and "sleeping" or "walking"
  elseif self.state == "walking" then
    self.timer = self.timer + 1
    if self.timer % 7 == 0 then self.state = "working" end
  elseif self.state == "working" then
    self.energy = self.energy - 3
    stock = stock + self:yield()
    if self.energy % 5 == 0 then self.state = "idle" end
  else
    self.energy = self.energy + 4
    if self.energy > 60 then self.state = "idle" end
  end
end
local Farmer, Miner = class(Villager), class(Villager)
function Farmer:yield() return 2 + self.timer % 3 end
function Miner:yield() return Villager.yield(self) + math.floor(self.energy / 16) end

for i = 0, 1999 do
  local job = i % 3 == 0 and Farmer or i % 3 == 1 and Miner or Villager
  people[i + 1] = setmetatable({state = "idle", energy = 20 + i % 41, timer = i % 11}, job)
end
for _ = 1, 10000 do
  for _, person in ipairs(people) do person:think() end
end
print("result " .. stock)
