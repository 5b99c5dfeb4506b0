# Run with: promtool test rules alerts.test.yaml
# Each test lists all of the named alerts that fire, so one that fires wrongly fails it too.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: refusals, a service's failures that were retried, and 0.05% failing are within the objective
    interval: 1m
    input_series:
      - series: turnhall_rpc_calls_total{role="gateway",code="OK"}
        values: 0+10000x120
      - series: turnhall_rpc_calls_total{role="gateway",code="NOT_FOUND"}
        values: 0+1000x120
      - series: turnhall_rpc_failures_total{role="gateway"}
        values: 0+5x120
      - series: turnhall_rpc_failures_total{role="game-engine"}
        values: 0+1000x120
      - series: turnhall_shed_calls_total
        values: 0x120
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(CallsFailing|ErrorBudgetBurning)"})
        eval_time: 2h
        exp_samples: []

  - name: an outage raises the alarm within minutes, which ends soon after it
    interval: 1m
    input_series:
      - series: turnhall_rpc_calls_total{role="gateway",code="OK"}
        values: 0+10000x120
      - series: turnhall_rpc_failures_total{role="gateway"}
        values: 0x60 5000+5000x9 50000x50
      - series: turnhall_shed_calls_total
        values: 0x120
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(CallsFailing|ErrorBudgetBurning)"})
        eval_time: 1h
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(CallsFailing|ErrorBudgetBurning)"})
        eval_time: 68m
        exp_samples:
          - { labels: '{alertname="TurnhallCallsFailing"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(CallsFailing|ErrorBudgetBurning)"})
        eval_time: 77m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(CallsFailing|ErrorBudgetBurning)"})
        eval_time: 2h
        exp_samples: []

  - name: shed calls count as failed
    interval: 1m
    input_series:
      - series: turnhall_rpc_calls_total{role="gateway",code="OK"}
        values: 0+10000x20
      - series: turnhall_rpc_failures_total{role="gateway"}
        values: 0x20
      - series: turnhall_shed_calls_total
        values: 0+1000x20
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(CallsFailing|ErrorBudgetBurning)"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TurnhallCallsFailing"}', value: 1 }

  - name: 0.3% failing is only a warning
    interval: 1m
    input_series:
      - series: turnhall_rpc_calls_total{role="gateway",code="OK"}
        values: 0+10000x60
      - series: turnhall_rpc_failures_total{role="gateway"}
        values: 0+30x60
      - series: turnhall_shed_calls_total
        values: 0x60
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(CallsFailing|ErrorBudgetBurning)"})
        eval_time: 1h
        exp_samples:
          - { labels: '{alertname="TurnhallErrorBudgetBurning"}', value: 1 }

  - name: 0.5% of moves may be slow, and 3% may not
    interval: 1m
    input_series:
      - series: turnhall_rpc_duration_seconds_bucket{role="gateway",method="GameService/MakeMove",le="0.05"}
        values: 0+995x30 30820+970x29
      - series: turnhall_rpc_duration_seconds_count{role="gateway",method="GameService/MakeMove"}
        values: 0+1000x60
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallMovesSlow"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallMovesSlow"})
        eval_time: 1h
        exp_samples:
          - { labels: '{alertname="TurnhallMovesSlow"}', value: 1 }

  - name: a few slow moves on a quiet server are no alarm
    interval: 1m
    input_series:
      - series: turnhall_rpc_duration_seconds_bucket{role="gateway",method="GameService/MakeMove",le="0.05"}
        values: 0+4x30
      - series: turnhall_rpc_duration_seconds_count{role="gateway",method="GameService/MakeMove"}
        values: 0+5x30
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallMovesSlow"})
        eval_time: 30m
        exp_samples: []

  - name: 0.5% of bot turns may be late, and 3% may not
    interval: 1m
    input_series:
      - series: turnhall_bot_deadlines_missed_total
        values: 0+5x30 180+30x29
      - series: turnhall_bot_turn_duration_seconds_count
        values: 0+1000x60
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallBotsSlow"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallBotsSlow"})
        eval_time: 1h
        exp_samples:
          - { labels: '{alertname="TurnhallBotsSlow"}', value: 1 }

  - name: a role is down when its last replica is unready or gone
    interval: 1m
    input_series:
      - series: turnhall_ready{instance="gateway",role="gateway"}
        values: 1x20
      - series: turnhall_ready{instance="accounts",role="accounts"}
        values: 1x10 0x10
      - series: turnhall_ready{instance="matchmaking",role="matchmaking"}
        values: 1x20
      - series: turnhall_ready{instance="game-engine",role="game-engine"}
        values: 1x10 0x10
      - series: turnhall_ready{instance="ai-worker",role="ai-worker"}
        values: 1x10 stale
      - series: turnhall_ready{instance="tournament",role="tournament"}
        values: 1x20
      - series: turnhall_ready{instance="second",role="game-engine"}
        values: 1x20
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing",alertname="TurnhallRoleDown"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname, role) (ALERTS{alertstate="firing",alertname="TurnhallRoleDown"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TurnhallRoleDown",role="accounts"}', value: 1 }
          - { labels: '{alertname="TurnhallRoleDown",role="ai-worker"}', value: 1 }

  - name: a process that stays down or unready is named, and one that comes back is not
    interval: 1m
    input_series:
      - series: up{job="turnhall",instance="gone"}
        values: 1x5 0x10
      - series: up{job="turnhall",instance="back"}
        values: 1x10 0 0 1x3
      - series: up{job="other",instance="other"}
        values: 0x15
      - series: turnhall_ready{instance="unready",role="accounts"}
        values: 0x15
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing",alertname="TurnhallProcessDown"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="TurnhallProcessDown",instance="gone"}', value: 1 }
          - { labels: '{alertname="TurnhallProcessDown",instance="unready"}', value: 1 }

  - name: three restarts are too many, and one is not
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="turnhall",instance="a"}
        values: 1 2 3 4 4
      - series: process_start_time_seconds{job="turnhall",instance="b"}
        values: 1 1 2 2 2
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing",alertname="TurnhallProcessRestarting"})
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="TurnhallProcessRestarting",instance="a"}', value: 1 }

  - name: each store raises one alert, however many processes miss it
    interval: 1m
    input_series:
      - series: turnhall_database_up{instance="a"}
        values: 1x5 0x4 1x10
      - series: turnhall_database_up{instance="b"}
        values: 1x5 0x4 1x10
      - series: turnhall_redis_up{instance="a"}
        values: 1x12 0x7
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(DatabaseDown|RedisDown)"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(DatabaseDown|RedisDown)"})
        eval_time: 9m
        exp_samples:
          - { labels: '{alertname="TurnhallDatabaseDown"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname=~"Turnhall(DatabaseDown|RedisDown)"})
        eval_time: 19m
        exp_samples:
          - { labels: '{alertname="TurnhallRedisDown"}', value: 1 }

  - name: one lost bot turn is no alarm, and a run of them is
    interval: 1m
    input_series:
      - series: turnhall_bot_turns_requeued_total
        values: 0x3 1x10 21+20x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallBotsStalled"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallBotsStalled"})
        eval_time: 24m
        exp_samples:
          - { labels: '{alertname="TurnhallBotsStalled"}', value: 1 }

  - name: 2% of deliveries may be slow, and 20% may not
    interval: 1m
    input_series:
      - series: turnhall_delivery_duration_seconds_bucket{le="0.25"}
        values: 0+98x30 3020+80x29
      - series: turnhall_delivery_duration_seconds_count
        values: 0+100x60
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallDeliverySlow"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallDeliverySlow"})
        eval_time: 1h
        exp_samples:
          - { labels: '{alertname="TurnhallDeliverySlow"}', value: 1 }

  - name: a lagging outbox is named, even if one replica cannot read it
    interval: 1m
    input_series:
      - series: turnhall_outbox_lag_seconds{instance="a",table="game_outbox",destination="ratings"}
        values: 0+60x10
      - series: turnhall_outbox_lag_seconds{instance="b",table="game_outbox",destination="ratings"}
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
      - series: turnhall_outbox_lag_seconds{instance="a",table="game_outbox",destination="tournament"}
        values: 1x10
    promql_expr_test:
      - expr: count by (alertname, destination) (ALERTS{alertstate="firing",alertname="TurnhallOutboxLagging"})
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="TurnhallOutboxLagging",destination="ratings"}', value: 1 }

  - name: engines report one backlog, which the threads of all workers share
    interval: 1m
    input_series:
      - series: turnhall_bot_backlog{instance="a"}
        values: 7x20 9x20
      - series: turnhall_bot_backlog{instance="b"}
        values: 7x20 9x20
      - series: turnhall_search_threads{instance="c"}
        values: 2x40
      - series: turnhall_search_threads{instance="d"}
        values: 2x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallBotBacklog"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallBotBacklog"})
        eval_time: 40m
        exp_samples:
          - { labels: '{alertname="TurnhallBotBacklog"}', value: 1 }

  - name: a pool is full when its connections are busy, and not when they are idle
    interval: 1m
    input_series:
      - series: turnhall_database_connections{instance="a",state="busy"}
        values: 8x10
      - series: turnhall_database_connections{instance="b",state="busy"}
        values: 0x10
      - series: turnhall_database_connections{instance="b",state="idle"}
        values: 8x10
      - series: turnhall_database_max_connections{instance="a"}
        values: 8x10
      - series: turnhall_database_max_connections{instance="b"}
        values: 8x10
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing",alertname="TurnhallDatabasePoolFull"})
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="TurnhallDatabasePoolFull",instance="a"}', value: 1 }

  - name: a gateway fills up with connections or with streams
    interval: 1m
    input_series:
      - series: turnhall_connections{instance="a",port="public"}
        values: 90x6 10x20
      - series: turnhall_max_connections{instance="a"}
        values: 100x26
      - series: turnhall_streams{instance="a"}
        values: 10x15 900x10
      - series: turnhall_max_streams{instance="a"}
        values: 1000x26
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallGatewayFull"})
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="TurnhallGatewayFull"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallGatewayFull"})
        eval_time: 15m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallGatewayFull"})
        eval_time: 26m
        exp_samples:
          - { labels: '{alertname="TurnhallGatewayFull"}', value: 1 }

  - name: open files near their limit
    interval: 1m
    input_series:
      - series: process_open_fds{job="turnhall"}
        values: 500x10 1000x10
      - series: process_max_fds{job="turnhall"}
        values: 1024x20
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallOutOfFiles"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing",alertname="TurnhallOutOfFiles"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TurnhallOutOfFiles"}', value: 1 }
