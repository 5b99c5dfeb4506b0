# Scales the AI workers on the bot queue's length instead of on CPU. Needs KEDA, in the namespace `keda`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - scaler.yaml
  - network.yaml

patches:
  # KEDA makes an autoscaler of its own, and two would fight.
  - patch: |-
      $patch: delete
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata:
        name: ai-worker
        namespace: turnhall
