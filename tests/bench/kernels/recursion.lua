local side, band, bor, lshift, rshift = 11, bit.band, bit.bor, bit.lshift, bit.rshift

---@type fun(n: integer): integer
local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

---@type fun(row: integer, columns: integer, rising: integer, falling: integer): integer
local function queens(row, columns, rising, falling)
  if row == side then return 1 end
  local ways = 0
  for column = 0, side - 1 do
    local mask = lshift(1, column)
    if band(bor(columns, rising, falling), mask) == 0 then
      ways = ways + queens(row + 1, bor(columns, mask), lshift(bor(rising, mask), 1), rshift(bor(falling, mask), 1))
    end
  end
  return ways
end

local total = fibonacci(36)
for blocked = 0, 7 do total = total + queens(0, 0, blocked, 0) end
print("result " .. total)
