local AIR, SAND, WATER, ROCK, SIDE = 0, 1, 2, 3, 160
local cells, seed, moves = {}, 8, 0
local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

local function try_move(x, y, to_x, to_y)
  if to_x < 0 or to_x >= SIDE or to_y >= SIDE then return false end
  local other = cells[to_y][to_x]
  if other ~= AIR and not (other == WATER and cells[y][x] == SAND) then return false end
  cells[to_y][to_x], cells[y][x], moves = cells[y][x], other, moves + 1
  return true
end

for y = 0, SIDE - 1 do
  cells[y] = {}
  for x = 0, SIDE - 1 do cells[y][x] = AIR end
end
for _ = 1, 900 do local y = 20 + roll(130); cells[y][roll(SIDE)] = ROCK end
for frame = 0, 1499 do
  for i = 0, 7 do cells[0][roll(SIDE)] = i % 2 == 0 and SAND or WATER end
  local side = frame % 2 * 2 - 1
  for y = SIDE - 1, 0, -1 do
    for x = 0, SIDE - 1 do
      if cells[y][x] ~= AIR and cells[y][x] ~= ROCK and not try_move(x, y, x, y + 1)
          and not try_move(x, y, x + side, y + 1) and cells[y][x] == WATER then
        try_move(x, y, x - side, y)
      end
    end
  end
end
print("result " .. moves)
