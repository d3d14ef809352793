local SIDE, DX, DY = 120, {1, 0, -1, 0}, {0, 1, 0, -1}
local walls, cells, costs, count, seed = {}, {}, {}, 0, 3
local floor, abs = math.floor, math.abs

local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function add(cell, cost)
  count = count + 1
  local i = count
  while i > 1 and costs[floor(i / 2)] > cost do
    local parent = floor(i / 2)
    cells[i], costs[i], i = cells[parent], costs[parent], parent
  end
  cells[i], costs[i] = cell, cost
end

local function take()
  local first, cell, cost, i = cells[1], cells[count], costs[count], 1
  count = count - 1
  while 2 * i <= count do
    local child = 2 * i
    if child < count and costs[child + 1] < costs[child] then child = child + 1 end
    if costs[child] >= cost then break end
    cells[i], costs[i], i = cells[child], costs[child], child
  end
  cells[i], costs[i] = cell, cost
  return first
end

local function search(from_x, from_y, to_x, to_y)
  local steps = {}
  for i = 0, SIDE * SIDE - 1 do steps[i] = 0 end
  count = 0
  steps[from_y * SIDE + from_x] = 1
  add(from_y * SIDE + from_x, 0)
  while count > 0 do
    local cell = take()
    local x, y = cell % SIDE, floor(cell / SIDE)
    if x == to_x and y == to_y then return steps[cell] end
    for d = 1, 4 do
      local nx, ny = x + DX[d], y + DY[d]
      local next = ny * SIDE + nx
      if nx >= 0 and ny >= 0 and nx < SIDE and ny < SIDE and not walls[next]
          and (steps[next] == 0 or steps[next] > steps[cell] + 1) then
        steps[next] = steps[cell] + 1
        add(next, steps[next] + abs(nx - to_x) + abs(ny - to_y))
      end
    end
  end
  return 0
end

for i = 0, SIDE * SIDE - 1 do walls[i] = roll(100) < 25 end
local total = 0
for _ = 1, 400 do total = total + search(roll(SIDE), roll(SIDE), roll(SIDE), roll(SIDE)) end
print("result " .. total)
