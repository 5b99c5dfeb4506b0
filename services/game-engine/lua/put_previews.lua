-- KEYS: previews. ARGV: seconds to live, the epoch, then five values for each preview.
-- Writes may arrive in any order, so an older one is ignored.
for index, key in ipairs(KEYS) do
  local sequence, position, turn, move_number, rest = unpack(ARGV, index * 5 - 2, index * 5 + 2)
  local stored = redis.call('HMGET', key, 'epoch', 'sequence')
  if stored[1] ~= ARGV[2] or tonumber(stored[2]) < tonumber(sequence) then
    redis.call('HSET', key, 'epoch', ARGV[2], 'sequence', sequence,
      'position', position, 'turn', turn, 'move_number', move_number, 'rest', rest)
    redis.call('EXPIRE', key, ARGV[1])
  end
end
