local common = dofile(love.filesystem.getSource() .. "/../common.lua")
local graphics = love.graphics
common.play(1920, 1080)

function love.draw()
  graphics.setBlendMode("add")
  graphics.setColor(1, 0.5, 0.125, 0.4)
  for i = 0, 5999 do
    local x, y = common.place(i)
    graphics.circle("fill", x, y, 3 + i % 14)
  end
end
