# Two replicas of each role, on a PostgreSQL and a Redis that you run. Change each value that is marked "Yours".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - ../../base
  - load-balancer.yaml

# Unlike `namespace:`, this leaves the load balancer beside Traefik.
transformers:
  - |-
    apiVersion: builtin
    kind: NamespaceTransformer
    metadata: { name: namespace, namespace: turnhall }
    unsetOnly: true

# components:
#   - ../../components/keda
#   - ../../components/monitoring

images:
  - name: turnhall
    newName: registry.example.com/turnhall # Yours.
    newTag: 0.2.0

configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      # Every range that pods usually have, so that Traefik's is among them. Narrow it to your cluster's if you can.
      - TURNHALL_TRUSTED_PROXIES=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,fc00::/7
      # With OTEL_EXPORTER_OTLP_ENDPOINT, or the monitoring component, one call in a hundred is traced.
      - OTEL_TRACES_SAMPLER=parentbased_traceidratio
      - OTEL_TRACES_SAMPLER_ARG=0.01

patches:
  # Yours: the class, the host in both places, and the Secret that holds its certificate.
  - target: { kind: Ingress }
    patch: |-
      - { op: add, path: /spec/ingressClassName, value: traefik }
      - { op: add, path: /spec/rules/0/host, value: turnhall.example.com }
      - { op: add, path: /spec/tls, value: [{ hosts: [turnhall.example.com], secretName: turnhall-tls }] }
      - { op: add, path: /metadata/annotations, value: { traefik.ingress.kubernetes.io/router.tls: "true" } }
