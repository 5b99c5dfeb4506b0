-- KEYS: previews. ARGV: seconds to live, the epoch, then the sequence and summary of each preview.
-- Writes may arrive in any order, so an older one is ignored.
for index, key in ipairs(KEYS) do
  local sequence, summary = ARGV[index * 2 + 1], ARGV[index * 2 + 2]
  local stored = redis.call('HMGET', key, 'epoch', 'sequence')
  if stored[1] ~= ARGV[2] or tonumber(stored[2]) < tonumber(sequence) then
    redis.call('HSET', key, 'epoch', ARGV[2], 'sequence', sequence, 'summary', summary)
    redis.call('EXPIRE', key, ARGV[1])
  end
end
