# A Job cannot be changed, so delete this one before applying another release. Services do not wait for it: each makes
# the same changes under the same lock. It shows in one place whether they succeeded.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  backoffLimit: 8
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels: { app.kubernetes.io/component: migrate }
    spec:
      restartPolicy: Never
      containers:
        - name: turnhall
          args: [migrate]
          env:
            - name: TURNHALL_DATABASE_URL
              valueFrom: { secretKeyRef: { name: turnhall, key: TURNHALL_DATABASE_URL } }
          resources:
            requests: { cpu: 50m, memory: 32Mi }
            limits: { memory: 256Mi }
