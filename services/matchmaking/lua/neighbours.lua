-- KEYS: the pool. ARGV: the seeker's rating, the lowest and highest rating in its window, and how many others it needs.
-- Ids sort by age, so among equal ratings the first is the oldest.
local pool, own, lowest, highest, count = KEYS[1], ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])
local found = {}

local function keep(entries)
  for _, field in ipairs(entries) do
    table.insert(found, field)
  end
  return entries
end

-- One more, which may be the seeker.
keep(redis.call('ZRANGE', pool, own, highest, 'BYSCORE', 'LIMIT', 0, count + 1, 'WITHSCORES'))
local below = keep(redis.call('ZRANGE', pool, '(' .. own, lowest, 'BYSCORE', 'REV', 'LIMIT', 0, count, 'WITHSCORES'))
-- Going down meets a rating's newest tickets first, so the last rating is read again from its oldest.
local last = below[#below]
if last then
  keep(redis.call('ZRANGE', pool, last, last, 'BYSCORE', 'LIMIT', 0, count, 'WITHSCORES'))
end
return found
