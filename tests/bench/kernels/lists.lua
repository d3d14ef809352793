local waiting, chosen, waiting_count, total = {}, {}, 0, 0
for round = 0, 2999 do
  for i = 0, 4999 do
    waiting_count = waiting_count + 1
    waiting[waiting_count] = i * round
  end
  local chosen_count = 0
  while waiting_count > 0 do
    local item = waiting[waiting_count]
    waiting[waiting_count], waiting_count = nil, waiting_count - 1
    if item % 3 ~= 1 then
      chosen_count = chosen_count + 1
      chosen[chosen_count] = item % 1000
    end
  end
  for i = 1, chosen_count do total = total + chosen[i] end
  total = total % 1000003
end
print("result " .. total)
