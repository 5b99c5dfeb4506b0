# What no policy allows is refused. Calls between roles are allowed in each role's own file.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: only-dns
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
# The stores may be anywhere, so these two go by port. An overlay that knows where adds a `to`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-postgres
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: [accounts, matchmaking, game-engine, tournament, migrate]
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-redis
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: [gateway, accounts, matchmaking, game-engine, ai-worker, tournament]
  policyTypes: [Egress]
  egress:
    # The usual ports of Redis, of Redis with TLS, and of Sentinel.
    - ports: [{ port: 6379 }, { port: 6380 }, { port: 26379 }]
---
# For a Prometheus and an OTLP collector of your own, in the namespace `monitoring`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: telemetry
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: turnhall }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 9090 }]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 4317 }, { port: 4318 }]
