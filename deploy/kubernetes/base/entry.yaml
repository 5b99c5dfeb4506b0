# The way in. A proxy must speak HTTP/2 to the gateway for gRPC and HTTP/1.1 for a WebSocket, and chooses by Service.
# So two Services lead to the one port.
apiVersion: v1
kind: Service
metadata:
  name: turnhall
spec:
  selector: { app.kubernetes.io/component: gateway }
  ports:
    - { name: api, port: 8080, appProtocol: kubernetes.io/ws }
---
apiVersion: v1
kind: Service
metadata:
  name: turnhall-grpc
  annotations:
    traefik.ingress.kubernetes.io/service.serversscheme: h2c
spec:
  selector: { app.kubernetes.io/component: gateway }
  ports:
    - { name: api, port: 8080, appProtocol: kubernetes.io/h2c }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: turnhall
spec:
  rules:
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: turnhall, port: { name: api } } }
          - path: /turnhall.v1.AccountService
            pathType: Prefix
            backend: &grpc { service: { name: turnhall-grpc, port: { name: api } } }
          - { path: /turnhall.v1.AiService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.CommunityService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.FeedAdminService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.GameService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.GameAdminService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.MatchmakingService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.ModerationAdminService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.PlayerAdminService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.SignInService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.TournamentAdminService, pathType: Prefix, backend: *grpc }
          - { path: /turnhall.v1.TournamentService, pathType: Prefix, backend: *grpc }
          - { path: /grpc.health.v1.Health, pathType: Prefix, backend: *grpc }
          - { path: /grpc.reflection.v1.ServerReflection, pathType: Prefix, backend: *grpc }
          - { path: /grpc.reflection.v1alpha.ServerReflection, pathType: Prefix, backend: *grpc }
