-- Saves jobs of one repository, each only if its stored state is still the one that was read.
-- ARGV: JSON of a list of changes; see `_change` in store.py.
-- Returns, for each: 'stale', 'saved', or for a new lease the path that the job came by.
local specs, states, tickets, ready, reserved, waiting, listed, entries, stream = unpack(KEYS)
local GROUP, CONSUMER = 'workers', 'auwai'

-- Stream calls are `pcall`s: the hashes hold the truth, and a deleted stream must not block them.
local function retire(entry)
  redis.pcall('XACK', stream, GROUP, entry)
  redis.pcall('XDEL', stream, entry)
end

local function deliver(id)
  local read = redis.pcall('XREADGROUP', 'GROUP', GROUP, CONSUMER, 'COUNT', 8, 'STREAMS', stream, '>')
  for _, message in ipairs(read and read[1] and read[1][2] or {}) do
    local is_duplicate = redis.call('HGET', entries, message[2][2]) ~= message[1]
    if is_duplicate then retire(message[1]) end
  end
  local entry = redis.call('HGET', entries, id) or '0-0'
  local was_delivered = #redis.pcall('XPENDING', stream, GROUP, entry, entry, 1) > 0
  -- Takes over an expired lease's entry, or forces one out of turn for a priority or a filter.
  local claimed = redis.pcall('XCLAIM', stream, GROUP, CONSUMER, 0, entry, 'FORCE', 'JUSTID')
  return was_delivered and #claimed > 0 and 'broker' or 'scan'
end

local function save(job)
  if (redis.call('HGET', states, job.id) or '') ~= job.was then return 'stale' end
  for _, member in ipairs(job.unlist) do redis.call('ZREM', listed, member) end
  if not job.state then -- a deletion, of a job that has ended
    redis.call('HDEL', states, job.id)
    redis.call('HDEL', specs, job.id)
    return 'saved'
  end
  redis.call('HSET', states, job.id, job.state)
  if job.spec then redis.call('HSET', specs, job.id, job.spec) end
  for _, member in ipairs(job.list) do redis.call('ZADD', listed, 0, member) end

  redis.call('ZREM', ready, unpack(job.tickets))
  redis.call('ZREM', reserved, unpack(job.tickets))
  if job.live then
    redis.call('HSET', tickets, job.id, cjson.encode(job.tickets))
  else
    redis.call('HDEL', tickets, job.id)
  end
  if job.waits_until then
    redis.call('ZADD', waiting, job.waits_until, job.id)
  else
    redis.call('ZREM', waiting, job.id)
    for _, ticket in ipairs(job.live and job.tickets or {}) do redis.call('ZADD', ready, 0, ticket) end
  end

  if job.is_claim then return deliver(job.id) end
  if job.status ~= 'leased' then
    local entry = redis.call('HGET', entries, job.id)
    if entry then retire(entry) end
    redis.call('HDEL', entries, job.id)
  end
  if job.status == 'queued' then
    redis.pcall('XGROUP', 'CREATE', stream, GROUP, 0, 'MKSTREAM')
    redis.call('HSET', entries, job.id, redis.call('XADD', stream, '*', 'job_id', job.id))
  end
  return 'saved'
end

local outcomes = {}
for place, job in ipairs(cjson.decode(ARGV[1])) do outcomes[place] = save(job) end
return outcomes
