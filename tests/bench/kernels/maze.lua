local side, seed, total = 200, 7, 0
local is_wall, distance, queue, steps = {}, {}, {}, { 1, -1, side, -side }
for i = 0, side * side - 1 do
  seed = seed * 1103 % 1000003
  is_wall[i] = seed % 4 == 0 or i < side or i >= side * side - side or i % side == 0
end
for round = 0, 299 do
  for i = 0, side * side - 1 do distance[i] = -1 end
  local cell, head, tail = side * 20 + 97 * round, 0, 1
  queue[0], distance[cell] = cell, 0
  while head < tail do
    cell, head = queue[head], head + 1
    for i = 1, 4 do
      local next = cell + steps[i]
      if not is_wall[next] and distance[next] < 0 then
        distance[next] = distance[cell] + 1
        queue[tail], tail = next, tail + 1
      end
    end
  end
  total = total + distance[cell]
end
print("result " .. total)
