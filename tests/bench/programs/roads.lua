local towns, seed = {}, 3
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function miles_between(home, goal)
  for _, town in ipairs(towns) do town.cost, town.is_done = 1000000, false end
  home.cost = 0
  local open = {home}
  while #open > 0 do
    local best = 1
    for i = 2, #open do
      if open[i].cost < open[best].cost then best = i end
    end
    local here = open[best]
    open[best] = open[#open]
    open[#open] = nil
    if here == goal then return here.cost end
    if not here.is_done then
      here.is_done = true
      for _, road in ipairs(here.roads) do
        if here.cost + road.miles < road.to.cost then
          road.to.cost = here.cost + road.miles
          open[#open + 1] = road.to
        end
      end
    end
  end
  return 0
end

for i = 1, 1500 do towns[i] = {cost = 0, is_done = false, roads = {}} end
for i = 0, 4499 do
  local own = math.floor(i / 3)
  local town, other = towns[own + 1], towns[(own + 1 + roll(20)) % 1500 + 1]
  local miles = 1 + roll(50)
  table.insert(town.roads, {to = other, miles = miles})
  table.insert(other.roads, {to = town, miles = miles})
end
local total = 0
for trip = 1, 600 do total = total + miles_between(towns[trip], towns[roll(1500) + 1]) end
print("result " .. total)
