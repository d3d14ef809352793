local n, seed, found, scores = 20000, 7, 0, {}
for _ = 1, 40 do
  for i = 0, n - 1 do
    seed = seed * 1103 % 1000003
    scores[i] = seed
  end
  local gap = 9841
  while gap > 0 do
    for i = gap, n - 1 do
      local held, j = scores[i], i
      while j >= gap and scores[j - gap] > held do
        scores[j] = scores[j - gap]
        j = j - gap
      end
      scores[j] = held
    end
    gap = math.floor(gap / 3)
  end
  for _ = 1, n do
    seed = seed * 1103 % 1000003
    local low, high = 0, n - 1
    while low < high do
      local middle = bit.rshift(low + high, 1)
      if scores[middle] < seed then low = middle + 1 else high = middle end
    end
    found = found + low
  end
  found = found % 1000003
end
print("result " .. found)
