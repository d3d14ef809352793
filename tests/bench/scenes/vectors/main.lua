local common = dofile(love.filesystem.getSource() .. "/../common.lua")
local graphics = love.graphics
common.play(1920, 1080)

local rock = {}
for i = 0, 9 do
  rock[2 * i + 1] = math.cos(math.rad(i * 36)) * (24 + i * 7 % 5 * 4)
  rock[2 * i + 2] = math.sin(math.rad(i * 36)) * (24 + i * 7 % 5 * 4)
end

function love.draw()
  graphics.setLineWidth(2)
  graphics.setColor(0.25, 0.75, 1)
  for i = 0, 2999 do
    local x, y = common.place(i)
    local angle = math.rad(i + common.frame)
    graphics.line(x, y, x + 50 * math.cos(angle), y + 50 * math.sin(angle))
  end
  graphics.setColor(1, 0.75, 0.25)
  for i = 0, 499 do
    graphics.push()
    graphics.translate(common.place(7 * i))
    graphics.rotate(math.rad(i + common.frame))
    graphics.polygon("line", rock)
    graphics.pop()
  end
end
