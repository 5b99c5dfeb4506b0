-- KEYS: the pool, and its newest id. ARGV: seconds to live, the newest id of these entries, then ratings and ids.
redis.call('ZADD', KEYS[1], unpack(ARGV, 3))
redis.call('EXPIRE', KEYS[1], ARGV[1])
local newest = redis.call('GET', KEYS[2]) or ''
redis.call('SET', KEYS[2], ARGV[2] > newest and ARGV[2] or newest, 'EX', ARGV[1])
