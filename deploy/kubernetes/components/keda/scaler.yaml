apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: ai-worker
spec:
  scaleTargetRef: { name: ai-worker }
  # Never none: a bot cannot wait for a pod to start.
  minReplicaCount: 2
  maxReplicaCount: 20
  triggers:
    # With no consumerGroup this reads XLEN, which counts the turns that wait or are being searched in games with a
    # person. The group's lag stays near zero however busy the workers are.
    - type: redis-streams
      authenticationRef: { name: redis }
      metadata:
        # The trial's Redis. For another, replace it, and add enableTLS or databaseIndex as its URL has them.
        # A Cluster needs the type redis-cluster-streams, and a prefix goes before the stream's name.
        address: redis.turnhall.svc:6379
        stream: bot-jobs
        # For each worker: as many as it has threads.
        streamLength: "2"
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: redis
spec:
  secretTargetRef:
    - { parameter: password, name: turnhall, key: REDIS_PASSWORD }
