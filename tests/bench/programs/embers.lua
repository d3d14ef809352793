local embers, seed, bounces = {}, 6, 0
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

for _ = 1, 4000 do
  for _ = 1, 60 do
    embers[#embers + 1] = {x = 0, y = 50, speed_x = roll(64) / 16 - 2, speed_y = roll(64) / 16, heat = 1 + roll(200)}
  end
  for _, ember in ipairs(embers) do
    ember.speed_x, ember.speed_y = ember.speed_x * 0.99, ember.speed_y * 0.99 - 0.1
    ember.x, ember.y, ember.heat = ember.x + ember.speed_x, ember.y + ember.speed_y, ember.heat - 1
    if ember.y < 0 then ember.y, ember.speed_y, bounces = 0, ember.speed_y * -0.8, bounces + 1 end
  end
  local count, kept = #embers, 0
  for i = 1, count do
    if embers[i].heat > 0 then kept = kept + 1; embers[kept] = embers[i] end
  end
  for i = count, kept + 1, -1 do embers[i] = nil end
end
print("result " .. bounces)
