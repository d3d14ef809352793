local names, best = { "red", "green", "blue", "amber" }, ""
for round = 0, 199999 do
  local line = names[round % 4 + 1] .. " " .. round % 977 .. ":"
  for lap = 1, 4 do line = line .. string.format(" %g", (round % 5000 + lap) / 7) end
  if line > best then best = line end
end
print("result " .. best)
