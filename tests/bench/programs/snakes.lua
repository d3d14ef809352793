local STEPS, snakes, seed, turns = {[0] = 1, 64, -1, -64}, {}, 3, 0
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function contains(body, cell)
  for i = 1, #body do
    if body[i] == cell then return true end
  end
end

local function slither(snake)
  local head = (snake.body[1] + STEPS[snake.heading] + 4096) % 4096
  if roll(5) == 0 or contains(snake.body, head) then snake.heading, turns = roll(4), turns + 1; return end
  table.insert(snake.body, 1, head)
  snake.body[31] = nil
end

for i = 0, 99 do snakes[i + 1] = {body = {i * 40}, heading = 0} end
for _ = 1, 30000 do
  for _, snake in ipairs(snakes) do slither(snake) end
end
print("result " .. turns)
