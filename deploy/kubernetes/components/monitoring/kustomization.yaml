# Prometheus, Grafana and Jaeger beside Turnhall, for a cluster that has none. Reach them with `kubectl port-forward`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - ../../../monitoring
  - prometheus.yaml
  - grafana.yaml
  - jaeger.yaml
  - network.yaml

configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - OTEL_EXPORTER_OTLP_ENDPOINT=http://jaeger:4318
