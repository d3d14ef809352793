-- What the LÖVE twins share. The one argument is a count of frames.
local common = { frame = 0 }

-- LÖVE's own loop sleeps for a millisecond in each frame.
---@param width integer
---@param height integer
function common.play(width, height)
  function love.run()
    local frames = tonumber(love.arg.parseGameArguments(arg)[1])
    love.window.setMode(width, height, { vsync = 0 })
    if love.load then love.load() end
    return function()
      love.event.pump()
      love.graphics.clear(love.graphics.getBackgroundColor())
      love.draw()
      love.graphics.present()
      common.frame = common.frame + 1
      if common.frame >= frames then return 0 end
    end
  end
end

-- A disc that fades towards its edge.
---@param side integer
---@return love.Image
function common.puff(side)
  local data = love.image.newImageData(side, side)
  data:mapPixel(function(x, y)
    return x / side, y / side, 1, math.max(0, 1 - math.sqrt((x - side / 2) ^ 2 + (y - side / 2) ^ 2) / (side / 2))
  end)
  return love.graphics.newImage(data)
end

-- Where one of many things is in this frame.
---@param i integer
---@return number, number
function common.place(i) return (i * 331 + common.frame * 0.7) % 1920, i * 173 % 1080 end

return common
