local common = dofile(love.filesystem.getSource() .. "/../common.lua")
local graphics = love.graphics
common.play(1920, 1080)

function love.load() graphics.setNewFont(18) end

function love.draw()
  for i = 0, 999 do graphics.print("Goblin " .. i .. " has " .. common.frame + i .. " gold", common.place(i)) end
end
