local ORDER, board, heights, visited = {3, 2, 4, 1, 5, 0, 6}, {}, {}, 0
for x = 0, 6 do board[x], heights[x] = {[0] = 0, 0, 0, 0, 0, 0}, 0 end

local function run(column, row, dx, dy, player)
  local count, x = 0, column + dx
  while x >= 0 and x < 7 do
    row = row + dy
    if row < 0 or row >= 6 or board[x][row] ~= player then break end
    count, x = count + 1, x + dx
  end
  return count
end

local function wins(column, player)
  local row, cells = heights[column], board[column]
  for dy = -1, 1 do
    if run(column, row, 1, dy, player) + run(column, row, -1, -dy, player) >= 3 then return true end
  end
  return row >= 3 and cells[row - 1] == player and cells[row - 2] == player and cells[row - 3] == player
end

local function search(player, depth, alpha, beta)
  visited = visited + 1
  local moves = {}
  for _, column in ipairs(ORDER) do
    if heights[column] < 6 then moves[#moves + 1] = column end
  end
  for _, column in ipairs(moves) do
    if wins(column, player) then return 100 + depth end
  end
  if depth == 0 then return board[3][2] * player + heights[2] - heights[5] end
  for _, column in ipairs(moves) do
    board[column][heights[column]] = player
    heights[column] = heights[column] + 1
    local score = -search(-player, depth - 1, -beta, -alpha)
    heights[column] = heights[column] - 1
    board[column][heights[column]] = 0
    if score > alpha then alpha = score end
    if alpha >= beta then break end
  end
  return alpha
end

local score = search(1, 11, -1000, 1000)
print(string.format("result %d %d", score, visited))
