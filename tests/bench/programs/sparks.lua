local sparks, seed, landed = {}, 9, 0

local function roll(range) seed = (seed * 75 + 74) % 65537; return seed % range end

for _ = 1, 3000 do
  local kept, count = 0, #sparks
  for i = 1, count do
    local spark = sparks[i]
    spark.vy = spark.vy - 0.125
    spark.px, spark.py = spark.px + spark.vx, spark.py + spark.vy
    spark.x, spark.y = math.floor(spark.px), math.floor(spark.py)
    spark.life = spark.life - 1
    if spark.life == 0 then
      landed = landed + spark.x + spark.y
    else
      kept = kept + 1
      sparks[kept] = spark
    end
  end
  for i = count, kept + 1, -1 do sparks[i] = nil end
  for i = 1, 100 do
    sparks[kept + i] = {px = 0, py = 0, x = 0, y = 0, vx = roll(64) / 16 - 2, vy = roll(64) / 8, life = 20 + roll(60)}
  end
end
print("result " .. landed)
