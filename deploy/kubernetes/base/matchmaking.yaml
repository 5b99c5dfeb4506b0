apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchmaking
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: matchmaking }
  template:
    metadata:
      labels: { app.kubernetes.io/component: matchmaking }
    spec:
      containers:
        - name: turnhall
          args: [serve, --roles, matchmaking]
          env:
            - { name: TURNHALL_ACCOUNTS_URL, value: "http://accounts:8080" }
            - { name: TURNHALL_GAME_ENGINE_URL, value: "http://game-engine:8080" }
            - name: TURNHALL_DATABASE_URL
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_DATABASE_URL } }
          resources:
            requests: { cpu: 25m, memory: 32Mi }
            limits: { memory: 512Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: matchmaking
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/component: matchmaking }
  ports:
    - { name: api, port: 8080 }
    - { name: metrics, port: 9090 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchmaking
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: matchmaking }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchmaking
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: matchmaking }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [gateway, accounts]
      ports: [{ port: 8080 }]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [accounts, game-engine]
      ports: [{ port: 8080 }]
