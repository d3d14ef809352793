local common = dofile(love.filesystem.getSource() .. "/../common.lua")
local moths, shards, image = {}, {}, nil
common.play(800, 600)

function love.load()
  image = love.graphics.newImage("moth.png")
  love.graphics.setBackgroundColor(1, 1, 1)
  for i = 0, 1499 do
    moths[i + 1] = { x = i * 331 % 760, y = i * 173 % 570 }
    shards[i + 1] = { x = i * 211 % 780 + 12, y = i * 97 % 580 + 13, angle = i }
  end
end

function love.draw()
  love.graphics.setColor(0, 1, 0)
  for _, shard in ipairs(shards) do
    shard.angle = shard.angle + 2
    local x, y, s, c = shard.x, shard.y, math.sin(math.rad(shard.angle)), math.cos(math.rad(shard.angle))
    love.graphics.polygon("fill", x - 12 * c + 13 * s, y - 12 * s - 13 * c,
      x + 12 * c + 13 * s, y + 12 * s - 13 * c, x - 13 * s, y + 13 * c)
  end
  love.graphics.setColor(1, 1, 1)
  for _, moth in ipairs(moths) do
    moth.y = (moth.y + 1) % 570
    love.graphics.draw(image, moth.x, moth.y)
  end
  love.graphics.setColor(0, 0, 0)
  for i = 0, 99 do love.graphics.print("score " .. common.frame, i % 5 * 160, math.floor(i / 5) * 30) end
end
