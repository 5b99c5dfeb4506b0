# Everything on one small node: a replica of each role, the stores and the monitoring. Nothing is replicated or backed up.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: turnhall

resources:
  - ../../base
  - postgres.yaml
  - redis.yaml

components:
  - ../../components/monitoring

replicas:
  - { name: gateway, count: 1 }
  - { name: accounts, count: 1 }
  - { name: matchmaking, count: 1 }
  - { name: game-engine, count: 1 }
  - { name: tournament, count: 1 }

patches:
  - target: { kind: Deployment, name: ai-worker }
    patch: |-
      - { op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 500m }
      - { op: replace, path: /spec/template/spec/containers/0/resources/limits/cpu, value: "1" }
  - target: { kind: HorizontalPodAutoscaler }
    patch: |-
      - { op: replace, path: /spec/minReplicas, value: 1 }
      - { op: replace, path: /spec/maxReplicas, value: 4 }
  - target: { kind: NetworkPolicy, name: to-postgres }
    patch: |-
      - op: add
        path: /spec/egress/0/to
        value: [{ podSelector: { matchLabels: { app.kubernetes.io/component: postgres } } }]
  - target: { kind: NetworkPolicy, name: to-redis }
    patch: |-
      - op: add
        path: /spec/egress/0/to
        value: [{ podSelector: { matchLabels: { app.kubernetes.io/component: redis } } }]
