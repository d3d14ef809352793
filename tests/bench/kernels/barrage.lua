local shot_count, target_count, margin, hits, shots, targets = 200, 120, 8, 0, {}, {}
for i = 0, shot_count - 1 do shots[i] = { x = i * 53 % 2000, y = i * 29 % 1500, w = 20, h = 20 } end
for i = 0, target_count - 1 do
  targets[i] = { x = i * 331 % 2000, y = i * 173 % 1500, w = 10, h = 10, visible = true }
end
for tick = 1, 6000 do
  for s = shot_count - 1, 0, -1 do
    local shot = shots[s]
    shot.y = (shot.y + 7) % 1500
    for i = target_count - 1, 0, -1 do
      local target = targets[i]
      if target.visible and target.x + target.w + margin >= shot.x and target.x <= shot.x + shot.w + margin
          and target.y + target.h + margin >= shot.y and target.y <= shot.y + shot.h + margin then
        target.visible, hits = false, hits + i
      end
    end
  end
  targets[tick % target_count].visible = true
end
print("result " .. hits)
