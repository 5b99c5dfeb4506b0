CREATE INDEX tickets_in_queues ON tickets (pool) WHERE state = 'waiting' AND queue <> '';
