-- Picks the next job for a claim, and sets it aside for the moment that leasing it takes.
-- ARGV: JSON of {lanes, skip, millis}. Returns {now, spec, state}, or nothing.
local specs, states, tickets, ready, waiting = unpack(KEYS)
local claim = cjson.decode(ARGV[1])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

for _, id in ipairs(redis.call('ZRANGEBYSCORE', waiting, '-inf', now)) do
  for _, ticket in ipairs(cjson.decode(redis.call('HGET', tickets, id))) do
    redis.call('ZADD', ready, 0, ticket)
  end
  redis.call('ZREM', waiting, id)
end

local skipped = {}
for _, id in ipairs(claim.skip) do skipped[id] = true end

local best -- a ticket without its lane: the rank, then the job's id
for _, lane in ipairs(claim.lanes) do
  local heads = redis.call('ZRANGEBYLEX', ready, '(' .. lane, '(' .. lane .. '~', 'LIMIT', 0, #claim.skip + 1)
  for _, ticket in ipairs(heads) do
    local rank = ticket:sub(#lane + 1)
    if not skipped[rank:sub(-32)] then
      if not best or rank < best then best = rank end
      break
    end
  end
end
if not best then return nil end

local id = best:sub(-32)
redis.call('ZADD', waiting, now + claim.millis, id)
redis.call('ZREM', ready, unpack(cjson.decode(redis.call('HGET', tickets, id))))
return {now, redis.call('HGET', specs, id), redis.call('HGET', states, id)}
