# Turnhall without its stores. Every key and password comes from the Secret `turnhall`: see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: turnhall

resources:
  - namespace.yaml
  - gateway.yaml
  - accounts.yaml
  - matchmaking.yaml
  - game-engine.yaml
  - ai-worker.yaml
  - tournament.yaml
  - migrate.yaml
  - entry.yaml
  - network.yaml

patches:
  - path: every-role.yaml
    target: { kind: Deployment }
  - path: every-pod.yaml
    target: { kind: Deployment|Job }

# Every role reads these. An overlay adds any other setting with `behavior: merge`, and a change restarts the pods.
configMapGenerator:
  - name: settings
    literals:
      - TURNHALL_LISTEN=0.0.0.0:8080
      - TURNHALL_METRICS_LISTEN=0.0.0.0:9090
      - TURNHALL_LOG_FORMAT=json
      # Longer than the 90 s for which Traefik keeps an idle connection.
      - TURNHALL_CLIENT_TIMEOUT=120s
