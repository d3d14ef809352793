local n, primes, is_composite = 1000000, 0, {}
for round = 0, 29 do
  for i = 0, n - 1 do is_composite[i] = false end
  for i = 2, math.floor(math.sqrt(n - 1)) do
    if not is_composite[i] then
      for j = i * i, n - 1, i do is_composite[j] = true end
    end
  end
  for i = 2 + round, n - 1 do
    if not is_composite[i] then primes = primes + 1 end
  end
end
print("result " .. primes)
