local rocks, bullets, seed, hits = {}, {}, 12, 0
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function touches(a, b)
  return a.x + a.w >= b.x and a.x <= b.x + b.w and a.y + a.h >= b.y and a.y <= b.y + b.h
end

for i = 1, 400 do rocks[i] = {x = roll(4000), y = roll(4000), w = 20, h = 20, dx = roll(5), dy = roll(5)} end
for _ = 1, 1200 do
  for _ = 1, 4 do
    bullets[#bullets + 1] = {x = roll(4000), y = roll(4000), w = 2, h = 2, dx = roll(17) - 8, life = 60}
  end
  for _, rock in ipairs(rocks) do rock.x, rock.y = (rock.x + rock.dx) % 4000, (rock.y + rock.dy) % 4000 end
  for i = #bullets, 1, -1 do
    local bullet = bullets[i]
    bullet.x, bullet.life = bullet.x + bullet.dx, bullet.life - 1
    for _, rock in ipairs(rocks) do
      if touches(bullet, rock) then hits, bullet.life = hits + 1, 0; break end
    end
    if bullet.life == 0 then bullets[i] = bullets[#bullets]; bullets[#bullets] = nil end
  end
end
print("result " .. hits)
