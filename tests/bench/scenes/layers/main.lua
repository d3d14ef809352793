local common = dofile(love.filesystem.getSource() .. "/../common.lua")
local graphics = love.graphics
common.play(1920, 1080)

local tiles, fog, quads = nil, nil, {}

function love.load()
  tiles, fog = common.puff(64), common.puff(1024)
  tiles:setFilter("nearest")
  for i = 0, 15 do quads[i] = graphics.newQuad(i % 4 * 16, math.floor(i / 4) * 16, 16, 16, 64, 64) end
end

function love.draw()
  graphics.setBlendMode("alpha")
  graphics.setColor(1, 1, 1)
  for layer = 1, 2 do
    for i = 0, 41 * 23 - 1 do
      local x = i % 41 * 16 - common.frame * layer % 16
      graphics.draw(tiles, quads[layer * 4 + i % 4], 3 * x, 48 * math.floor(i / 41), 0, 3)
    end
  end
  for i = 0, 1 do graphics.draw(fog, i * 900 + common.frame % 100, 20) end
  graphics.setBlendMode("multiply", "premultiplied")
  graphics.setColor(1, 0.75, 0.5)
  graphics.rectangle("fill", 0, 0, 1920, 1080)
end
