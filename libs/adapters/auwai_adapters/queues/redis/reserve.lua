-- Picks the next job for a claim, and sets it aside for the moment that leasing it takes.
-- That only keeps claims out of each other's way: `save.lua` decides who gets a job.
-- ARGV: JSON of {lanes, skip, millis}. Returns {now, spec, state}, or nothing.
local specs, states, tickets, ready, reserved, waiting = unpack(KEYS)
local claim = cjson.decode(ARGV[1])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function move(id, from, to)
  for _, ticket in ipairs(cjson.decode(redis.call('HGET', tickets, id))) do
    redis.call('ZREM', from, ticket)
    redis.call('ZADD', to, 0, ticket)
  end
end

for _, id in ipairs(redis.call('ZRANGEBYSCORE', waiting, '-inf', now)) do
  move(id, reserved, ready)
  redis.call('ZREM', waiting, id)
end

local skipped = {}
for _, id in ipairs(claim.skip) do skipped[id] = true end

local function first_in(set)
  local best -- a ticket without its lane: the rank, then the job's id
  for _, lane in ipairs(claim.lanes) do
    local heads = redis.call('ZRANGEBYLEX', set, '(' .. lane, '(' .. lane .. '~', 'LIMIT', 0, #claim.skip + 1)
    for _, ticket in ipairs(heads) do
      local rank = ticket:sub(#lane + 1)
      if not skipped[rank:sub(-32)] then
        if not best or rank < best then best = rank end
        break
      end
    end
  end
  return best and best:sub(-32)
end

-- With nothing else left, race the claim that set a job aside: its replica may have died.
local id = first_in(ready) or first_in(reserved)
if not id then return nil end

move(id, ready, reserved)
redis.call('ZADD', waiting, now + claim.millis, id)
return {now, redis.call('HGET', specs, id), redis.call('HGET', states, id)}
