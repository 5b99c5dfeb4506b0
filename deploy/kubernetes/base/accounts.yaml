apiVersion: apps/v1
kind: Deployment
metadata:
  name: accounts
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: accounts }
  template:
    metadata:
      labels: { app.kubernetes.io/component: accounts }
    spec:
      containers:
        - name: turnhall
          args: [serve, --roles, accounts]
          env:
            - { name: TURNHALL_MATCHMAKING_URL, value: "http://matchmaking:8080" }
            - { name: TURNHALL_GAME_ENGINE_URL, value: "http://game-engine:8080" }
            - { name: TURNHALL_TOURNAMENT_URL, value: "http://tournament:8080" }
            - name: TURNHALL_DATABASE_URL
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_DATABASE_URL } }
            - name: TURNHALL_TOKEN_SIGNING_KEY
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_TOKEN_SIGNING_KEY } }
            - name: TURNHALL_ADMIN_KEY
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_ADMIN_KEY } }
          resources:
            requests: { cpu: 100m, memory: 64Mi }
            limits: { memory: 512Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: accounts
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/component: accounts }
  ports:
    - { name: api, port: 8080 }
    - { name: metrics, port: 9090 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: accounts
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: accounts }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: accounts
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: accounts }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [gateway, matchmaking, game-engine, tournament]
      ports: [{ port: 8080 }]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [matchmaking, game-engine, tournament]
      ports: [{ port: 8080 }]
