-- KEYS: the pool, its newest id, and its lease. ARGV: the matchmaker, and the lease's milliseconds.
if not redis.call('SET', KEYS[3], ARGV[1], 'NX', 'PX', ARGV[2]) then
  return false
end
return redis.call('EXISTS', KEYS[1]) == 1 and redis.call('GET', KEYS[2]) or ''
