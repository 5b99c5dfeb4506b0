"""A real Traefik, reading the production overlay from an API server, carries REST, gRPC and WebSocket over TLS."""

import copy
import json
import socket
import ssl

import pytest
import rest
from api_server import ApiServer
from manifests import NAMESPACE, render
from programs import TURNHALL, Scope, attempt, run
from websockets.sync.client import connect


@pytest.mark.slow
def test_traefik_carries_every_transport_and_the_clients_address(scope: Scope) -> None:
    port, public, manifests = scope.port(), scope.port(), render("production")
    (settings,) = [item["data"] for name, item in manifests.named("ConfigMap").items() if name.startswith("settings")]
    # Here Traefik calls from 127.0.0.1, and not from a pod's address.
    limits = [f"--trusted-proxies={settings['TURNHALL_TRUSTED_PROXIES']},127.0.0.1", "--rate-limits=registration=1/1h"]
    turnhall = scope.start("turnhall", [TURNHALL, "serve", f"--listen=127.0.0.1:{port}", *limits], cwd=scope.folder)
    ingress = manifests.named("Ingress")["turnhall"]
    (tls,) = ingress["spec"]["tls"]
    (host,) = tls["hosts"]
    certificate, key = scope.folder / "entry.crt", scope.folder / "entry.key"
    subject = ["-subj", f"/CN={host}", "-addext", f"subjectAltName=DNS:{host}"]
    run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, "-keyout", key, "-out", certificate])

    services = [copy.deepcopy(manifests.named("Service")[name]) for name in ("turnhall", "turnhall-grpc")]
    for service in services:
        # With no pods to select, each leads straight to the server.
        service["spec"] |= {"type": "ExternalName", "externalName": "127.0.0.1", "selector": None}
        service["spec"]["ports"][0]["port"] = port
    ingress_class = {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "IngressClass",
        "metadata": {"name": ingress["spec"]["ingressClassName"]},
        "spec": {"controller": "traefik.io/ingress-controller"},
    }
    server = ApiServer(scope)
    server.apply([manifests.named("Namespace")[NAMESPACE], ingress_class, *services, ingress])
    server.must("create", "secret", "tls", tls["secretName"], "-n", NAMESPACE, f"--cert={certificate}", f"--key={key}")
    flags = [
        f"--entrypoints.websecure.address=127.0.0.1:{public}",
        "--providers.kubernetesingress.allowExternalNameServices",
        "--global.checkNewVersion=false",
    ]
    traefik = scope.start("traefik", ["traefik", *flags], env=server.environment, cwd=scope.folder)
    curl = ["curl", "--fail", "--cacert", certificate, "--connect-to", f"{host}:443:127.0.0.1:{public}"]
    turnhall.await_ready(lambda: rest.send(port, "/readyz")[0] == 200)
    traefik.await_ready(lambda: attempt([*curl, f"https://{host}/v1/game-types"]).returncode == 0)

    def sign_in_from(address: str, *options: str) -> str:
        request = ["--interface", address, "--json", "{}", *options, f"https://{host}/v1/guests"]
        return attempt([*curl, "--output", scope.folder / "reply", "--write-out", "%{http_code}", *request]).stdout

    assert [sign_in_from(address) for address in ("127.0.0.2", "127.0.0.3", "127.0.0.2")] == ["200", "200", "429"]
    assert sign_in_from("127.0.0.2", "--header", "X-Forwarded-For: 203.0.113.7") == "429"

    player = rest.Guest(port)
    game_id = player.play_a_bot()
    grpcurl = ["grpcurl", "-cacert", certificate, "-authority", host, "-d", json.dumps({"gameId": game_id})]
    watcher = scope.start("grpcurl", [*grpcurl, f"127.0.0.1:{public}", "turnhall.v1.GameService/WatchGame"])
    watcher.await_ready(lambda: "GAME_STATE_ACTIVE" in watcher.log())

    trust, tunnel = ssl.create_default_context(cafile=certificate), socket.create_connection(("127.0.0.1", public))
    with connect(f"wss://{host}/v1/ws", sock=tunnel, ssl=trust) as websocket:
        websocket.send(json.dumps({"id": "1", "token": player.token}))
        assert json.loads(websocket.recv(60)) == {"id": "1", "end": True}
        websocket.send(json.dumps({"id": "2", "method": "turnhall.v1.GameService/Resign", "body": {"gameId": game_id}}))
        reason = json.loads(websocket.recv(60))["body"]["game"]["result"]["reason"]
    # The stream is still open, so the proxy has passed the event on without waiting for its end.
    watcher.await_ready(lambda: reason in watcher.log())
