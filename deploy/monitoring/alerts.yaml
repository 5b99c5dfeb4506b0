# docs/monitoring.md explains the objectives. After a change: promtool test rules alerts.test.yaml
groups:
  - name: turnhall-objectives
    rules:
      # A call that an overloaded gateway sheds unread is in neither of the RPC counters.
      - record: turnhall:failed_calls:rate5m
        expr: sum(rate(turnhall_rpc_failures_total{role="gateway"}[5m])) + sum(rate(turnhall_shed_calls_total[5m]))
      - record: turnhall:calls:rate5m
        expr: sum(rate(turnhall_rpc_calls_total{role="gateway"}[5m])) + sum(rate(turnhall_shed_calls_total[5m]))

      # At 14.4 times the 0.1% that is allowed, a month's allowance lasts two days. The short window ends the alert soon
      # after the trouble ends.
      - alert: TurnhallCallsFailing
        expr: |
          sum_over_time(turnhall:failed_calls:rate5m[1h]) / sum_over_time(turnhall:calls:rate5m[1h]) > 14.4 * 0.001
          and turnhall:failed_calls:rate5m / turnhall:calls:rate5m > 14.4 * 0.001
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the last hour's calls failed; the objective is 99.9% available"
          description: |
            See which methods fail under "Failures" on the dashboard, and whether a store or a role is down.
            UNAVAILABLE with both stores up is overload: add replicas of the role whose CPU is highest.
            INTERNAL is a fault, with its cause in that role's log. If a release came just before, roll it back.

      - alert: TurnhallErrorBudgetBurning
        expr: |
          sum_over_time(turnhall:failed_calls:rate5m[6h]) / sum_over_time(turnhall:calls:rate5m[6h]) > 0.001
          and sum_over_time(turnhall:failed_calls:rate5m[30m]) / sum_over_time(turnhall:calls:rate5m[30m]) > 0.001
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of six hours' calls failed; the objective is 99.9% available"
          description: |
            Little is failing, but enough to miss the objective if it goes on. See which methods under "Failures".
            Look for one bad replica, for restarts, and for hints that busy AI workers refuse.

      # The last line keeps one slow move on a quiet server from raising it.
      - alert: TurnhallMovesSlow
        expr: |
          1 - sum(rate(turnhall_rpc_duration_seconds_bucket{role="gateway",method="GameService/MakeMove",le="0.05"}[10m]))
            / sum(rate(turnhall_rpc_duration_seconds_count{role="gateway",method="GameService/MakeMove"}[10m])) > 0.01
          and sum(increase(turnhall_rpc_duration_seconds_count{role="gateway",method="GameService/MakeMove"}[10m])) > 100
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of moves take over 50 ms; the objective is 1% at most"
          description: |
            Compare the lines of "Move latency". If the commit is slow, look at the database's disk, its synchronous
            standby and "Database pools". If only the engine or the gateway is slow, add replicas of that role.
            The trace of a slow move shows where its time went.

      - alert: TurnhallBotsSlow
        expr: |
          sum(rate(turnhall_bot_deadlines_missed_total[10m])) / sum(rate(turnhall_bot_turn_duration_seconds_count[10m])) > 0.01
          and sum(increase(turnhall_bot_deadlines_missed_total[10m])) > 3
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of bots' answers are late; the objective is 1% at most"
          description: |
            An answer is late after --bot-think-time, which is 1 s by default. Add AI workers, and check that none has
            more --ai-threads than its CPU limit. Check that their clocks agree with the database's.
            If moves are slow too, mend that first: a bot's time includes its commit.

  - name: turnhall-health
    rules:
      - alert: TurnhallRoleDown
        expr: |
          sum by (role) (turnhall_ready) == 0
          or absent(turnhall_ready{role="gateway"}) or absent(turnhall_ready{role="accounts"})
          or absent(turnhall_ready{role="matchmaking"}) or absent(turnhall_ready{role="game-engine"})
          or absent(turnhall_ready{role="ai-worker"}) or absent(turnhall_ready{role="tournament"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.role }} is ready
          description: |
            If its processes run, /readyz says what they wait for. If they do not, the end of their log says why.
            If every role is named and players are being served, Prometheus cannot reach --metrics-listen.

      - alert: TurnhallProcessDown
        expr: up{job="turnhall"} == 0 or on (instance) min by (instance) (turnhall_ready) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is unready or cannot be scraped"
          description: |
            The other replicas have its work. Ask its /readyz what it waits for, and read its log.
            Replacing it loses no move.

      - alert: TurnhallProcessRestarting
        expr: changes(process_start_time_seconds{job="turnhall"}[30m]) > 2
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in 30 minutes"
          description: |
            Read the log of its last run. If that just stops, it was killed: compare "Memory" with its limit.

      - alert: TurnhallDatabaseDown
        expr: count(turnhall_database_up == 0)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} processes cannot reach the database or write to it"
          description: |
            They acknowledge no move. /readyz on one of them gives the cause. Check PostgreSQL, its disk, its standby,
            its max_connections and the network. Work resumes with no restart.
            Fail over only to a synchronous standby, or moves are lost.

      - alert: TurnhallRedisDown
        expr: count(turnhall_redis_up == 0)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} processes cannot use Redis"
          description: |
            Redis is away or refuses work, so bots may not move. Games between people go on. The log gives the cause.
            An empty Redis will do as a replacement, since everything in it is rebuilt.

      - alert: TurnhallBotsStalled
        expr: sum(rate(turnhall_bot_turns_requeued_total[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Bot turns keep going unanswered
          description: |
            Check that AI workers are ready, and can reach Redis and an engine. Their log names each game in which a bot
            did not move. If you have added a game, the workers need it too.

      - alert: TurnhallDeliverySlow
        expr: |
          1 - sum(rate(turnhall_delivery_duration_seconds_bucket{le="0.25"}[10m]))
            / sum(rate(turnhall_delivery_duration_seconds_count[10m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of moves reach their watchers after 250 ms"
          description: |
            If moves themselves are quick, Redis is losing messages, and engines find the moves up to 1 s later.
            Check its load and its client-output-buffer-limit for pubsub. Otherwise add engines.

      - alert: TurnhallOutboxLagging
        expr: max by (table, destination) (turnhall_outbox_lag_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} is {{ $value | humanizeDuration }} behind for {{ $labels.destination }}"
          description: |
            Ratings, notices or new games are held up, and none is lost. The log of the table's service says why it
            cannot deliver. Mend the service that it calls, and the messages go by themselves.

  - name: turnhall-capacity
    rules:
      - alert: TurnhallBotBacklog
        expr: max(turnhall_bot_backlog) / sum(turnhall_search_threads) > 2
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: There are {{ $value | humanize }} bot turns for each search thread
          description: |
            Bots answer on time, but think less and play worse. Add AI workers, or raise their autoscaler's maximum.

      - alert: TurnhallDatabasePoolFull
        expr: |
          avg_over_time(turnhall_database_connections{state="busy"}[10m])
            / on (instance) turnhall_database_max_connections > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its database pool"
          description: |
            Look in pg_stat_activity for slow statements and locks. If PostgreSQL has CPU to spare, raise
            --database-connections within its max_connections, or add replicas.

      - alert: TurnhallGatewayFull
        expr: |
          turnhall_connections{port="public"} / on (instance) turnhall_max_connections > 0.8
          or on (instance) turnhall_streams / on (instance) turnhall_max_streams > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is at {{ $value | humanizePercentage }} of its connections or streams"
          description: |
            At the limit it refuses new clients. Add gateways, or raise --max-connections and --max-streams if it has
            the memory. A low limit on open files lowers the first, which the log says at the start.

      - alert: TurnhallOutOfFiles
        expr: process_open_fds{job="turnhall"} / process_max_fds{job="turnhall"} > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its open files"
          description: |
            At the limit it can make no connection, to a client or to a store. Raise its nofile limit, or add replicas.
