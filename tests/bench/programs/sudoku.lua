local board, solutions = {}, 0

local function fits(row, column, digit)
  for i = 0, 8 do
    if board[row][i] == digit or board[i][column] == digit then return false end
  end
  for y = row - row % 3, row - row % 3 + 2 do
    for x = column - column % 3, column - column % 3 + 2 do
      if board[y][x] == digit then return false end
    end
  end
  return true
end

local function solve(cell)
  local row, column = math.floor(cell / 9), cell % 9
  if cell == 81 then solutions = solutions + 1
  elseif board[row][column] ~= 0 then solve(cell + 1)
  else
    for digit = 1, 9 do
      if solutions < 30000 and fits(row, column, digit) then
        board[row][column] = digit
        solve(cell + 1)
        board[row][column] = 0
      end
    end
  end
end

for i = 0, 8 do
  board[i] = {[0] = 0, 0, 0, 0, 0, 0, 0, 0, 0}
  board[i][i * 4 % 9] = i + 1
end
solve(0)
print("result " .. solutions)
