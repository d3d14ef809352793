local creeps, darts, seed, kills = {}, {}, 4, 0
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end
local function drop(list, i) list[i].is_gone = true; list[i] = list[#list]; list[#list] = nil end

local function nearest(place)
  local best, gap = nil, 150
  for _, creep in ipairs(creeps) do
    if math.abs(creep.along - place) < gap then gap, best = math.abs(creep.along - place), creep end
  end
  return best
end

for frame = 0, 7999 do
  creeps[#creeps + 1] = {along = 0, speed = 1 + roll(100000) / 65536, health = 30, is_gone = false}
  for i = #creeps, 1, -1 do
    local creep = creeps[i]
    creep.along = creep.along + creep.speed
    if creep.along > 3000 then drop(creeps, i) end
  end
  for tower = frame % 5, 24, 5 do
    local target = nearest(300.5 + tower * 100)
    if target then darts[#darts + 1] = {at = 300.5 + tower * 100, target = target, is_gone = false} end
  end
  for i = #darts, 1, -1 do
    local dart = darts[i]
    if not dart.target.is_gone and math.abs(dart.target.along - dart.at) > 6 then
      dart.at = dart.at + (dart.target.along > dart.at and 6 or -6)
    else
      dart.target.health = dart.target.health - 4
      drop(darts, i)
    end
  end
  for i = #creeps, 1, -1 do
    if creeps[i].health <= 0 then kills = kills + 1; drop(creeps, i) end
  end
end
print("result " .. kills)
