local birds, seed, meetings = {}, 9, 0
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end
local Bird = {}
Bird.__index = Bird

function Bird:steer()
  local sum_x, sum_y, seen = 0, 0, 0
  for _, other in ipairs(birds) do
    local dx, dy = other.px - self.px, other.py - self.py
    if other ~= self and dx * dx + dy * dy <= 2500 then
      sum_x, sum_y, seen = sum_x + (other.vx + dx / 64), sum_y + (other.vy + dy / 64), seen + 1
    end
  end
  if seen == 0 then return end
  self.vx = self.vx + (sum_x / seen - self.vx) / 32
  self.vy = self.vy + (sum_y / seen - self.vy) / 32
  meetings = meetings + seen
end

function Bird:fly()
  self.px, self.py = self.px + self.vx, self.py + self.vy
  if self.px < 0 or self.px > 1000 then self.vx = -self.vx end
  if self.py < 0 or self.py > 1000 then self.vy = -self.vy end
end

for i = 1, 500 do
  birds[i] = setmetatable({px = roll(1000), py = roll(1000), vx = roll(9) - 4, vy = roll(9) - 4}, Bird)
end
for _ = 1, 300 do
  for _, bird in ipairs(birds) do bird:steer() end
  for _, bird in ipairs(birds) do bird:fly() end
end
print("result " .. meetings)
