apiVersion: apps/v1
kind: Deployment
metadata:
  name: ai-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: ai-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/component: ai-worker }
    spec:
      containers:
        - name: turnhall
          args: [serve, --roles, ai-worker]
          env:
            - { name: TURNHALL_GAME_ENGINE_URL, value: "http://game-engine:8080" }
          # A worker has a search thread for each whole CPU of its limit, and a busy thread uses all of one.
          resources:
            requests: { cpu: "2", memory: 128Mi }
            limits: { cpu: "2", memory: 256Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: ai-worker
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/component: ai-worker }
  ports:
    - { name: api, port: 8080 }
    - { name: metrics, port: 9090 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ai-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: ai-worker }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ai-worker
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: ai-worker }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [gateway]
      ports: [{ port: 8080 }]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [game-engine]
      ports: [{ port: 8080 }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: ai-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: ai-worker }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
