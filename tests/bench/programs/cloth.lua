local knots, threads = {}, {}

local function fall(knot)
  if knot.is_pinned then return end
  local dx, dy = (knot.x - knot.old_x) * 0.99, (knot.y - knot.old_y) * 0.99
  knot.old_x, knot.old_y = knot.x, knot.y
  knot.x, knot.y = knot.x + (dx + 0.01), knot.y + (dy + 0.1)
end

local function tighten(one, other)
  local dx, dy = other.x - one.x, other.y - one.y
  local span = math.sqrt(dx * dx + dy * dy)
  local pull = (span - 10) / span / 2
  if not one.is_pinned then one.x, one.y = one.x + dx * pull, one.y + dy * pull end
  if not other.is_pinned then other.x, other.y = other.x - dx * pull, other.y - dy * pull end
end

for i = 0, 1599 do
  local x, y = i % 40 * 10, math.floor(i / 40) * 10
  local knot = {x = x, y = y, old_x = x, old_y = y, is_pinned = i < 40 and i % 3 == 0}
  knots[i + 1] = knot
  if i % 40 > 0 then threads[#threads + 1] = {one = knots[i], other = knot} end
  if i >= 40 then threads[#threads + 1] = {one = knots[i - 39], other = knot} end
end
for _ = 1, 500 do
  for _, knot in ipairs(knots) do fall(knot) end
  for _ = 1, 4 do
    for _, thread in ipairs(threads) do tighten(thread.one, thread.other) end
  end
end
local total = 0
for _, knot in ipairs(knots) do total = total + (knot.x + knot.y) end
print("result " .. math.floor(total))
