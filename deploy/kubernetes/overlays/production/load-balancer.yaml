# The address for your host's DNS record. It leads to Traefik's pods, as Traefik's own Service does.
#
# By default that Service replaces each client's address with a node's, and all players would share a few rate limits.
apiVersion: v1
kind: Service
metadata:
  name: turnhall-load-balancer
  namespace: traefik # Yours: where Traefik runs.
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: { app.kubernetes.io/name: traefik }
  ports:
    - { name: websecure, port: 443, targetPort: websecure }
