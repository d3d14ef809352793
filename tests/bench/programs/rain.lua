local drops, splashes, seed, wet = {}, {}, 2, 0
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function step()
  for _ = 1, 80 do drops[#drops + 1] = {height = 200 + roll(200), speed = roll(16) / 8} end
  for i = #drops, 1, -1 do
    local drop = drops[i]
    drop.speed = drop.speed + 0.125
    drop.height = drop.height - drop.speed
    if drop.height <= 0 then
      splashes[#splashes + 1] = {height = 0, speed = drop.speed / 2, life = 12}
      drops[i] = drops[#drops]
      drops[#drops] = nil
    end
  end
  local count, kept = #splashes, 0
  for i = 1, count do
    local splash = splashes[i]
    splash.life, splash.height = splash.life - 1, splash.height + splash.speed
    if splash.life > 0 then kept = kept + 1; splashes[kept] = splash
    elseif splash.height > 50 then wet = wet + 1 end
  end
  for i = count, kept + 1, -1 do splashes[i] = nil end
end

for _ = 1, 5000 do step() end
print("result " .. wet)
