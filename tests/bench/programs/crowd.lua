local walkers, seed, bumps = {}, 5, 0

local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function touches(a, b)
  return a.x <= b.x + b.w and b.x <= a.x + a.w and a.y <= b.y + b.h and b.y <= a.y + a.h
end

local function steer(self)
  local push_x, push_y, count = 0, 0, 0
  for _, other in ipairs(walkers) do
    local dx, dy = self.px - other.px, self.py - other.py
    if other ~= self and dx * dx + dy * dy < 900 then push_x, push_y, count = push_x + dx, push_y + dy, count + 1 end
  end
  if count > 0 then
    self.vx = self.vx * 0.9 + push_x / count * 0.02
    self.vy = self.vy * 0.9 + push_y / count * 0.02
  end
  self.px, self.py = self.px + self.vx, self.py + self.vy
  if self.px < 0 or self.px > 800 then self.vx = -self.vx end
  if self.py < 0 or self.py > 600 then self.vy = -self.vy end
  self.x, self.y = math.floor(self.px), math.floor(self.py)
  for _, other in ipairs(walkers) do
    if other ~= self and touches(self, other) then bumps = bumps + 1 end
  end
end

for i = 1, 500 do
  walkers[i] = {px = roll(800), py = roll(600), vx = roll(5) - 2, vy = 0, x = 0, y = 0, w = 10, h = 10}
end
for _ = 1, 200 do
  for _, walker in ipairs(walkers) do steer(walker) end
end
print("result " .. bumps)
