apiVersion: apps/v1
kind: Deployment
metadata:
  name: tournament
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: tournament }
  template:
    metadata:
      labels: { app.kubernetes.io/component: tournament }
    spec:
      containers:
        - name: turnhall
          args: [serve, --roles, tournament]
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
  name: tournament
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/component: tournament }
  ports:
    - { name: api, port: 8080 }
    - { name: metrics, port: 9090 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tournament
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: tournament }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tournament
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: tournament }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [gateway, accounts, game-engine]
      ports: [{ port: 8080 }]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [accounts, game-engine]
      ports: [{ port: 8080 }]
