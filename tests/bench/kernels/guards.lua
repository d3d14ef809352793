local n, alarms, thief, guards = 3000, 0, 0, {}
local PATROL, CHASE, REST = 0, 1, 2
for i = 0, n - 1 do guards[i + 1] = { state = PATROL, x = i * 37 % 1000, pace = 1 + i % 3, left = 0 } end
for tick = 1, 10000 do
  for i = 1, n do
    local guard = guards[i]
    if guard.state == PATROL then
      guard.x = (guard.x + guard.pace) % 1000
      if math.abs(guard.x - thief) < 20 then
        alarms, guard.left, guard.state = alarms + 1, 10 * guard.pace, CHASE
      end
    elseif guard.state == CHASE then
      if guard.x < thief then guard.x = guard.x + guard.pace
      elseif guard.x > 3 then guard.x = guard.x - guard.pace end
      guard.left = guard.left - 1
      if guard.left == 0 then guard.left, guard.state = 5 + guard.x % 40, REST end
    else
      guard.left = guard.left - 1
      if guard.left == 0 then guard.state = PATROL end
    end
  end
  thief = tick * 7 % 1000
end
print("result " .. alarms)
