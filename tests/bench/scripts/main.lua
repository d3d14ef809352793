local count, ticks, total = tonumber(arg[1]), tonumber(arg[2]), 0
local resume, yield = coroutine.resume, coroutine.yield

---@param post integer
local function patrol(post)
  local position = post
  while true do
    position = (position + 7) % 640
    total = (total + position) % 1000003
    yield()
  end
end

local scripts = {}
for post = 0, count - 1 do
  scripts[post + 1] = coroutine.create(patrol)
  resume(scripts[post + 1], post)
end
for _ = 1, ticks do
  for i = 1, count do resume(scripts[i]) end
end
print("result " .. total)
