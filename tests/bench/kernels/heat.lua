local side, heat, next = 160, {}, {}
for i = 0, side * side - 1 do heat[i], next[i] = 0, 0 end
for step = 0, 3999 do
  heat[side * 80 + 30 + step % 100] = 1000
  for y = 1, side - 2 do
    for x = 1, side - 2 do
      local i = y * side + x
      next[i] = 0.2 * (heat[i] + heat[i - 1] + heat[i + 1] + heat[i - side] + heat[i + side]) + 0.001
    end
  end
  for i = 0, side * side - 1 do heat[i] = next[i] end
end
local sum = 0
for i = 0, side * side - 1 do sum = sum + heat[i] end
print("result " .. math.floor(sum))
