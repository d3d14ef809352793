local LINES = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 4, 7}, {2, 5, 8}, {3, 6, 9}, {1, 5, 9}, {3, 5, 7}}
local board, games = {"", "", "", "", "", "", "", "", ""}, 0

local function has_won(mark)
  for _, line in ipairs(LINES) do
    if board[line[1]] == mark and board[line[2]] == mark and board[line[3]] == mark then return true end
  end
  return false
end

local function best(own, other)
  local moves, most = {}, -2
  for i = 1, 9 do
    if board[i] == "" then moves[#moves + 1] = i end
  end
  if has_won(other) or #moves == 0 then games = games + 1; return has_won(other) and -1 or 0 end
  for _, move in ipairs(moves) do
    board[move] = own
    most = math.max(most, -best(other, own))
    board[move] = ""
  end
  return most
end

local total = 0
for _ = 1, 5 do total = total + best("X", "O") end
print("result " .. games + total)
