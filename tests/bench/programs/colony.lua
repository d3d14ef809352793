local WIDE, HIGH, cells, next = 160, 120, {}, {}

local function neighbours(x, y)
  local count = 0
  for dy = -1, 1 do
    for dx = -1, 1 do
      if dx ~= 0 or dy ~= 0 then count = count + cells[(y + dy) % HIGH][(x + dx) % WIDE] end
    end
  end
  return count
end

for y = 0, HIGH - 1 do
  cells[y], next[y] = {}, {}
  for x = 0, WIDE - 1 do cells[y][x] = (y * WIDE + x) ^ 2 % 1013 % 3 == 0 and 1 or 0 end
end
local total = 0
for _ = 1, 400 do
  for y = 0, HIGH - 1 do
    for x = 0, WIDE - 1 do
      local count = neighbours(x, y)
      next[y][x] = (count == 3 or count == 2 and cells[y][x] == 1) and 1 or 0
    end
  end
  for y = 0, HIGH - 1 do
    for x = 0, WIDE - 1 do cells[y][x] = next[y][x]; total = total + cells[y][x] end
  end
end
print("result " .. total)
