-- KEYS: the lease. ARGV: the matchmaker, whose lease may have lapsed and gone to another.
if redis.call('GET', KEYS[1]) == ARGV[1] then
  redis.call('DEL', KEYS[1])
end
