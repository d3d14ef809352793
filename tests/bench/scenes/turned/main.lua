local common = dofile(love.filesystem.getSource() .. "/../common.lua")
local graphics = love.graphics
common.play(1920, 1080)

local image

function love.load() image = common.puff(48) end

function love.draw()
  for i = 0, 1199 do
    local x, y = common.place(i)
    graphics.draw(image, x, y, math.rad(i + common.frame), 0.6 + i % 8 * 0.15, nil, 24, 24)
  end
end
