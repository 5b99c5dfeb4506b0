# Hands these files to deploy/kubernetes/components/monitoring, which may not read outside its own folder.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: prometheus
    files: [prometheus.yaml, alerts.yaml]
  - name: grafana
    files: [grafana-datasources.yaml, grafana-dashboards.yaml, dashboard.json]
