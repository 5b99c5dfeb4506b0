-- KEYS: the pool. ARGV: the seeker's rating, and the lowest and highest rating in its window.
-- Ids sort by age, so among equal ratings the first is the oldest.
local pool, own, lowest, highest = KEYS[1], ARGV[1], ARGV[2], ARGV[3]

-- Two, because one may be the seeker.
local found = redis.call('ZRANGE', pool, own, highest, 'BYSCORE', 'LIMIT', 0, 2, 'WITHSCORES')
local below = redis.call('ZRANGE', pool, '(' .. own, lowest, 'BYSCORE', 'REV', 'LIMIT', 0, 1, 'WITHSCORES')
if below[1] then
  table.insert(found, redis.call('ZRANGE', pool, below[2], below[2], 'BYSCORE', 'LIMIT', 0, 1)[1])
  table.insert(found, below[2])
end
return found
