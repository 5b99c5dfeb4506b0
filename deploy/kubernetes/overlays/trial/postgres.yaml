apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  selector:
    matchLabels: { app.kubernetes.io/component: postgres }
  template:
    metadata:
      labels: { app.kubernetes.io/component: postgres }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: postgres:17-bookworm
          args: [postgres, -c, max_connections=200]
          env:
            - { name: POSTGRES_USER, value: turnhall }
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: turnhall, key: POSTGRES_PASSWORD } }
            - { name: POSTGRES_INITDB_ARGS, value: --encoding=UTF8 --no-locale --data-checksums }
            # Below the volume's root, which PostgreSQL's user does not own.
            - { name: PGDATA, value: /var/lib/postgresql/data/cluster }
          ports:
            - { name: postgres, containerPort: 5432 }
          readinessProbe:
            # Over TCP, since the server that the image runs for its first setup answers on the socket.
            exec: { command: [pg_isready, --host, 127.0.0.1, --port, "5432", --username, turnhall] }
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: socket, mountPath: /var/run/postgresql }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: socket, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: postgres }
  ports:
    - { name: postgres, port: 5432 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: postgres }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [accounts, matchmaking, game-engine, tournament, migrate]
      ports: [{ port: 5432 }]
