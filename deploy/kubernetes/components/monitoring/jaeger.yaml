# It keeps its traces in memory.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jaeger
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: jaeger }
  template:
    metadata:
      labels: { app.kubernetes.io/component: jaeger }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: jaeger
          image: jaegertracing/jaeger:2.15.0
          ports:
            - { name: otlp, containerPort: 4318 }
            - { name: http, containerPort: 16686 }
          readinessProbe:
            httpGet: { path: /, port: http }
          resources:
            requests: { cpu: 50m, memory: 128Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: jaeger
spec:
  selector: { app.kubernetes.io/component: jaeger }
  ports:
    - { name: otlp, port: 4318 }
    - { name: http, port: 16686 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: jaeger
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: jaeger }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: turnhall }
      ports: [{ port: 4318 }]
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: grafana }
      ports: [{ port: 16686 }]
