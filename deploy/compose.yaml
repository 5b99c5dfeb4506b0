# A Turnhall cluster on one machine. `deploy/make-secrets deploy/.env` comes first: see docs/deploy.md.
name: turnhall

x-container: &container
  image: turnhall:local
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local

x-role: &role
  <<: *container
  restart: unless-stopped
  stop_grace_period: 15s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-third-party: &third-party
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: *logging

x-every-role: &every-role
  TURNHALL_SERVICE_KEY: ${TURNHALL_SERVICE_KEY:?run deploy/make-secrets deploy/.env}
  TURNHALL_TOKEN_PUBLIC_KEYS: ${TURNHALL_TOKEN_PUBLIC_KEYS:?run deploy/make-secrets deploy/.env}
  TURNHALL_REDIS_URL: ${TURNHALL_REDIS_URL:?run deploy/make-secrets deploy/.env}
  TURNHALL_METRICS_LISTEN: 0.0.0.0:9090
  # Jaeger comes with the monitoring profile. An empty value turns traces off.
  OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT-http://jaeger:4318}

x-database: &database
  TURNHALL_DATABASE_URL: ${TURNHALL_DATABASE_URL:?run deploy/make-secrets deploy/.env}

x-admin: &admin
  TURNHALL_ADMIN_KEY: ${TURNHALL_ADMIN_KEY:?run deploy/make-secrets deploy/.env}

# A service's name stands for all its replicas, so any but the gateway, which holds a port, takes --scale.
services:
  gateway:
    <<: *role
    command: [serve, --roles, gateway]
    environment:
      <<: *every-role
      TURNHALL_ACCOUNTS_URL: http://accounts:8080
      TURNHALL_MATCHMAKING_URL: http://matchmaking:8080
      TURNHALL_GAME_ENGINE_URL: http://game-engine:8080
      TURNHALL_AI_WORKER_URL: http://ai-worker:8080
      TURNHALL_TOURNAMENT_URL: http://tournament:8080
      TURNHALL_TRUSTED_PROXIES: ${TURNHALL_TRUSTED_PROXIES-}
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1:8080}:8080"]

  accounts:
    <<: *role
    command: [serve, --roles, accounts]
    environment:
      <<: [*every-role, *database, *admin]
      TURNHALL_TOKEN_SIGNING_KEY: ${TURNHALL_TOKEN_SIGNING_KEY:?run deploy/make-secrets deploy/.env}
      TURNHALL_MATCHMAKING_URL: http://matchmaking:8080
      TURNHALL_GAME_ENGINE_URL: http://game-engine:8080
      TURNHALL_TOURNAMENT_URL: http://tournament:8080

  matchmaking:
    <<: *role
    command: [serve, --roles, matchmaking]
    environment:
      <<: [*every-role, *database]
      TURNHALL_ACCOUNTS_URL: http://accounts:8080
      TURNHALL_GAME_ENGINE_URL: http://game-engine:8080

  game-engine:
    <<: *role
    command: [serve, --roles, game-engine]
    environment:
      <<: [*every-role, *database, *admin]
      TURNHALL_ACCOUNTS_URL: http://accounts:8080
      TURNHALL_TOURNAMENT_URL: http://tournament:8080

  ai-worker:
    <<: *role
    command: [serve, --roles, ai-worker]
    environment:
      <<: *every-role
      TURNHALL_GAME_ENGINE_URL: http://game-engine:8080
    # A worker has a search thread for each whole CPU of its limit.
    cpus: ${AI_WORKER_CPUS:-1}

  tournament:
    <<: *role
    command: [serve, --roles, tournament]
    environment:
      <<: [*every-role, *database]
      TURNHALL_ACCOUNTS_URL: http://accounts:8080
      TURNHALL_GAME_ENGINE_URL: http://game-engine:8080

  migrate:
    <<: *container
    # One service builds the image that all of them run.
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [migrate]
    environment: *database
    healthcheck: { disable: true }
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    <<: *third-party
    image: postgres:17-bookworm
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: turnhall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-secrets deploy/.env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --no-locale --data-checksums
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256m
    stop_grace_period: 60s
    healthcheck:
      # Over TCP, since the server that the image runs for its first setup answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, turnhall]
      interval: 5s
      start_period: 60s

  redis:
    <<: *third-party
    image: redis:7.2-bookworm
    # All that it holds comes back from PostgreSQL or from clients.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?run deploy/make-secrets deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, -e, -h, 127.0.0.1, -p, "6379", ping]
      interval: 5s

  prometheus:
    <<: *third-party
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/turnhall/prometheus.yaml, --storage.tsdb.path=/prometheus]
    volumes:
      - ./monitoring/prometheus.yaml:/etc/turnhall/prometheus.yaml:ro
      - ./monitoring/alerts.yaml:/etc/turnhall/alerts.yaml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    <<: *third-party
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/make-secrets deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/turnhall/dashboard.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes:
      - ./monitoring/grafana-datasources.yaml:/etc/grafana/provisioning/datasources/turnhall.yaml:ro
      - ./monitoring/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/turnhall.yaml:ro
      - ./monitoring/dashboard.json:/etc/turnhall/dashboard.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]

  jaeger:
    <<: *third-party
    profiles: [monitoring]
    image: jaegertracing/jaeger:2.15.0
    expose: ["4318"]
    # It keeps its traces in memory.
    mem_limit: 1g
    ports: ["127.0.0.1:16686:16686"]

volumes:
  postgres:
  prometheus:
  grafana:
