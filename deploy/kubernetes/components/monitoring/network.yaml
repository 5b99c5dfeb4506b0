apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: monitored
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: turnhall }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: prometheus }
      ports: [{ port: 9090 }]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: jaeger }
      ports: [{ port: 4318 }]
