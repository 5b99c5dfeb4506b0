apiVersion: apps/v1
kind: Deployment
metadata:
  name: game-engine
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: game-engine }
  template:
    metadata:
      labels: { app.kubernetes.io/component: game-engine }
    spec:
      containers:
        - name: turnhall
          args: [serve, --roles, game-engine]
          env:
            - { name: TURNHALL_ACCOUNTS_URL, value: "http://accounts:8080" }
            - { name: TURNHALL_TOURNAMENT_URL, value: "http://tournament:8080" }
            - name: TURNHALL_DATABASE_URL
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_DATABASE_URL } }
            - name: TURNHALL_ADMIN_KEY
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_ADMIN_KEY } }
          resources:
            requests: { cpu: 250m, memory: 64Mi }
            limits: { memory: 512Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: game-engine
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/component: game-engine }
  ports:
    - { name: api, port: 8080 }
    - { name: metrics, port: 9090 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: game-engine
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: game-engine }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: game-engine
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: game-engine }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [gateway, accounts, matchmaking, ai-worker, tournament]
      ports: [{ port: 8080 }]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [accounts, tournament]
      ports: [{ port: 8080 }]
