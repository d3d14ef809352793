local STEPS, visited = {-11, -10, -9, -1, 1, 9, 10, 11}, 0

local function play(board, cell, side)
  local flipped = 0
  for _, step in ipairs(STEPS) do
    local at = cell + step
    while board[at] == -side do at = at + step end
    if board[at] == side then
      at = at - step
      while at ~= cell do board[at], flipped, at = side, flipped + 1, at - step end
    end
  end
  if flipped > 0 then board[cell] = side end
  return flipped
end

local function search(board, side, depth)
  visited = visited + 1
  local best, next = -1000, {}
  for i = 0, 99 do next[i] = board[i] end
  for cell = 11, 88 do
    local flipped = board[cell] == 0 and play(next, cell, side) or 0
    if flipped > 0 then
      local score = depth == 1 and flipped or flipped - search(next, -side, depth - 1)
      if score > best then best = score end
      for i = 0, 99 do next[i] = board[i] end
    end
  end
  return best == -1000 and 0 or best
end

local board = {}
for i = 0, 99 do board[i] = (i < 10 or i > 89 or i % 10 == 0 or i % 10 == 9) and 2 or 0 end
board[44], board[55], board[45], board[54] = 1, 1, -1, -1
local score = search(board, 1, 8)
print("result " .. visited + score)
