# It keeps nothing: its data sources and its dashboard come from files.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: grafana
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: grafana }
  template:
    metadata:
      labels: { app.kubernetes.io/component: grafana }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 472
        runAsGroup: 472
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: grafana
          image: grafana/grafana:12.1.0
          env:
            - name: GF_SECURITY_ADMIN_PASSWORD
              valueFrom: { secretKeyRef: { name: turnhall, key: GRAFANA_PASSWORD } }
            - { name: GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH, value: /etc/turnhall/dashboard.json }
            - { name: GF_ANALYTICS_REPORTING_ENABLED, value: "false" }
            # It has no way to the internet.
            - { name: GF_PLUGINS_PREINSTALL_DISABLED, value: "true" }
          ports:
            - { name: http, containerPort: 3000 }
          readinessProbe:
            httpGet: { path: /api/health, port: http }
          resources:
            requests: { cpu: 50m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - name: config
              subPath: grafana-datasources.yaml
              mountPath: /etc/grafana/provisioning/datasources/turnhall.yaml
            - name: config
              subPath: grafana-dashboards.yaml
              mountPath: /etc/grafana/provisioning/dashboards/turnhall.yaml
            - { name: config, subPath: dashboard.json, mountPath: /etc/turnhall/dashboard.json }
            - { name: data, mountPath: /var/lib/grafana }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: config, configMap: { name: grafana } }
        - { name: data, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: grafana
spec:
  selector: { app.kubernetes.io/component: grafana }
  ports:
    - { name: http, port: 3000 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: grafana
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: grafana }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: prometheus }
      ports: [{ port: 9090 }]
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: jaeger }
      ports: [{ port: 16686 }]
