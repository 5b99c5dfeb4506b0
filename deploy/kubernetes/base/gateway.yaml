apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: gateway }
  template:
    metadata:
      labels: { app.kubernetes.io/component: gateway }
    spec:
      containers:
        - name: turnhall
          args: [serve, --roles, gateway]
          env:
            - { name: TURNHALL_ACCOUNTS_URL, value: "http://accounts:8080" }
            - { name: TURNHALL_MATCHMAKING_URL, value: "http://matchmaking:8080" }
            - { name: TURNHALL_GAME_ENGINE_URL, value: "http://game-engine:8080" }
            - { name: TURNHALL_AI_WORKER_URL, value: "http://ai-worker:8080" }
            - { name: TURNHALL_TOURNAMENT_URL, value: "http://tournament:8080" }
          resources:
            requests: { cpu: 200m, memory: 64Mi }
            limits: { memory: 512Mi }
          # The port closes at SIGTERM, so the ingress controller first gets time to stop using it.
          lifecycle:
            preStop: { sleep: { seconds: 10 } }
---
# For Prometheus. Clients come through entry.yaml.
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/component: gateway }
  ports:
    - { name: metrics, port: 9090 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: gateway }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: gateway }
  policyTypes: [Ingress, Egress]
  ingress:
    # The public port, wherever the ingress controller runs.
    - ports: [{ port: 8080 }]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [accounts, matchmaking, game-engine, ai-worker, tournament]
      ports: [{ port: 8080 }]
