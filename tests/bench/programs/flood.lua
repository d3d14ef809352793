local SIDE, rock, seed = 120, {}, 5
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end
local function is_open(x, y) return x >= 0 and y >= 0 and x < SIDE and y < SIDE and not rock[y][x] end

local function around(cell)
  local found, x, y = {}, cell.x, cell.y
  if is_open(x - 1, y) then found[#found + 1] = {x = x - 1, y = y} end
  if is_open(x + 1, y) then found[#found + 1] = {x = x + 1, y = y} end
  if is_open(x, y - 1) then found[#found + 1] = {x = x, y = y - 1} end
  if is_open(x, y + 1) then found[#found + 1] = {x = x, y = y + 1} end
  return found
end

local function farthest(home)
  local steps, queue, first, most = {}, {home}, 1, 0
  for y = 0, SIDE - 1 do steps[y] = {}; for x = 0, SIDE - 1 do steps[y][x] = 0 end end
  steps[home.y][home.x] = 1
  while queue[first] do
    local here = queue[first]
    first, most = first + 1, steps[here.y][here.x]
    for _, next in ipairs(around(here)) do
      if steps[next.y][next.x] == 0 then steps[next.y][next.x] = most + 1; queue[#queue + 1] = next end
    end
  end
  return most
end

for y = 0, SIDE - 1 do rock[y] = {}; for x = 0, SIDE - 1 do rock[y][x] = roll(4) == 0 end end
local total = 0
for i = 0, 199 do total = total + farthest({x = i % SIDE, y = roll(SIDE)}) end
print("result " .. total)
