local common = dofile(love.filesystem.getSource() .. "/../common.lua")
local graphics = love.graphics
common.play(1920, 1080)

local image

function love.load() image = common.puff(32) end

function love.draw()
  graphics.setColor(1, 0, 0)
  for i = 0, 1999 do
    graphics.push()
    graphics.translate(common.place(7 * i))
    graphics.rotate(-math.rad(i + common.frame))
    graphics.rectangle("fill", -15, -5, 30, 10)
    graphics.pop()
  end
  graphics.setColor(1, 1, 1)
  for i = 0, 2999 do graphics.draw(image, common.place(i)) end
end
