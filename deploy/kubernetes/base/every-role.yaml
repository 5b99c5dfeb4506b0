# A patch for the six Deployments.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # Callers find pods by DNS, which may be cached for 30 s. So an old pod stays until they can know the new one.
  minReadySeconds: 35
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
  template:
    metadata:
      labels: { app.kubernetes.io/name: turnhall }
    spec:
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: turnhall }
          matchLabelKeys: [app.kubernetes.io/component, pod-template-hash]
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: turnhall }
          matchLabelKeys: [app.kubernetes.io/component, pod-template-hash]
      containers:
        - name: turnhall
          ports:
            - { name: api, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: settings }
          env:
            - name: TURNHALL_SERVICE_KEY
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_SERVICE_KEY } }
            - name: TURNHALL_TOKEN_PUBLIC_KEYS
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_TOKEN_PUBLIC_KEYS } }
            - name: TURNHALL_REDIS_URL
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_REDIS_URL } }
          # /healthz answers while the stores are awaited, so no startup probe is needed, and an outage restarts nothing.
          livenessProbe:
            httpGet: { path: /healthz, port: api }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: api }
            periodSeconds: 2
            timeoutSeconds: 2
