local n, drops, floor, abs = 5000, {}, math.floor, math.abs
for i = 0, n - 1 do
  drops[i + 1] = { x = 0, y = 0, across = 0, up = 0, drift = (i % 41 - 20) * 0.13, climb = 4 + i % 97 * 0.07 }
end
for _ = 1, 8000 do
  for i = 1, n do
    local drop = drops[i]
    drop.climb = drop.climb - 0.1
    drop.across, drop.up = drop.across + drop.drift, drop.up + drop.climb
    if drop.up < 0 then drop.up, drop.climb = 0, 1 - 0.8 * drop.climb end
    if abs(drop.across) > 300 then drop.drift = -drop.drift end
    drop.x, drop.y = 320 + floor(drop.across), floor(drop.up)
  end
end
local sum = 0
for i = 1, n do sum = sum + drops[i].x + drops[i].y end
print("result " .. sum)
