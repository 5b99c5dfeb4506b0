-- Adds one gateway's spending to the shared counters, and returns each counter's debt. All are in microseconds.
-- KEYS: the counters. ARGV: for each, what the gateway has spent since it last called, and the debt as it knows it.
-- Only debts cross the wire, so the gateways' clocks need not agree.
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
local debts = {}
for i, key in ipairs(KEYS) do
  local paid_off = tonumber(redis.call('GET', key)) or 0
  local debt = math.max(paid_off + ARGV[2 * i - 1] - now, tonumber(ARGV[2 * i]))
  if debt > 0 then
    redis.call('SET', key, string.format('%.0f', now + debt), 'PX', math.ceil(debt / 1000))
  end
  debts[i] = debt
end
return debts
