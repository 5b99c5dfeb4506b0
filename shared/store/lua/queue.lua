-- Changes a work queue.
--
-- KEYS: the stream of released jobs; a hash of all jobs by key; a sorted set of their places, "OWNER NUMBER KEY",
-- in which each owner's line is a range.
-- ARGV: the consumer group, the window, the most jobs, and the id and key of a finished entry, if any. Then for each
-- job to add: its key, version, owner and payload.
local stream, jobs, places = KEYS[1], KEYS[2], KEYS[3]
local group, window, most_jobs = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])

local function find(key)
  local packed = key and redis.call('HGET', jobs, key)
  return packed and cmsgpack.unpack(packed)
end

-- The key at this position of an owner's line, from 1.
local function key_at(owner, position)
  local place = redis.call('ZRANGEBYLEX', places, '[' .. owner .. ' ', '(' .. owner .. '!', 'LIMIT', position - 1, 1)[1]
  return place and string.match(place, '^[^ ]* %d+ (.*)$')
end

local function release(job)
  job.id = redis.call('XADD', stream, '*', 'job', job.payload, 'key', job.key, 'version', job.version, 'owner', job.owner)
  job.payload = nil
end

local function delete_entry(id)
  redis.call('XACK', stream, group, id)
  redis.call('XDEL', stream, id)
end

local function remove(job)
  redis.call('HDEL', jobs, job.key)
  redis.call('ZREM', places, job.place)
  if job.id then
    delete_entry(job.id)
    local successor = find(key_at(job.owner, window))
    if successor and not successor.id then
      release(successor)
      redis.call('HSET', jobs, successor.key, cmsgpack.pack(successor))
    end
  end
end

-- An entry can leave the stream without this script, as when a worker of an older release finishes it.
local function is_gone(job)
  return job.id and #redis.call('XRANGE', stream, job.id, job.id) == 0
end

-- It fails while no worker has made the group, and then nothing is pulled.
local function is_pulled(job)
  return job.id and redis.pcall('XPENDING', stream, group, job.id, job.id, 1)[1] ~= nil
end

local function add(job)
  local first = find(key_at(job.owner, 1))
  while first and is_gone(first) do
    remove(first)
    first = find(key_at(job.owner, 1))
  end
  local old = find(job.key)
  if old then
    local newer_by = tonumber(job.version) - tonumber(old.version)
    if not is_gone(old) and (newer_by < 0 or newer_by == 0 and not is_pulled(old)) then
      return
    end
    remove(old)
  end
  if not key_at(job.owner, window) then
    release(job)
  elseif redis.call('HLEN', jobs) >= most_jobs then
    return
  end
  local last = redis.call('ZREVRANGEBYLEX', places, '(' .. job.owner .. '!', '[' .. job.owner .. ' ', 'LIMIT', 0, 1)[1]
  local number = last and tonumber(string.match(last, ' (%d+) ')) + 1 or 0
  job.place = job.owner .. string.format(' %015.0f ', number) .. job.key
  redis.call('ZADD', places, 0, job.place)
  redis.call('HSET', jobs, job.key, cmsgpack.pack(job))
end

if ARGV[4] ~= '' then
  local job = find(ARGV[5])
  if job and job.id == ARGV[4] then
    remove(job)
  else
    delete_entry(ARGV[4])
  end
end
for at = 6, #ARGV, 4 do
  add({ key = ARGV[at], version = ARGV[at + 1], owner = ARGV[at + 2], payload = ARGV[at + 3] })
end
