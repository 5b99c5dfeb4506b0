"""Runs a plan as plain processes. Only addresses are replaced: each port of each replica becomes one on loopback."""

import os
import re
import signal
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import image
import rest
from programs import BARE, TURNHALL, Process, Scope, attempt, run
from workloads import URL, HttpProbe, Plan, Workload

NOBODY = 65534
# What each store's image listens on, and the arguments that move it to a loopback port.
STORES = {
    "postgres": (5432, ["-k", "", "-h", "127.0.0.1", "-p"]),
    "redis": (6379, ["--bind", "127.0.0.1", "--port"]),
}


class Replica:
    process: Process

    def __init__(self, workload: Workload, number: int, scope: Scope) -> None:
        self.workload, self.name = workload, f"{workload.name}-{number}"
        self.ports: dict[int, int] = defaultdict(scope.port)
        self.folder = scope.folder / self.name
        self.folder.mkdir()
        self.environment = dict(BARE)

    def passes(self, probe: HttpProbe | list[str]) -> bool:
        if isinstance(probe, HttpProbe):
            return rest.send(self.ports[probe.port], probe.path)[0] == 200
        return attempt(self.local(probe), env=self.environment).returncode == 0

    def local(self, command: list[str]) -> list[str]:
        """A command that runs in the container, as it runs here."""
        if self.workload.program == "turnhall":
            assert command[0] == image.ENTRYPOINT[0]
            return [str(TURNHALL), *command[1:]]
        port = STORES[self.workload.program][0]
        assert str(port) in command, "it must name its port, or it would find a server of this machine's"
        return [str(self.ports[port]) if word == str(port) else word for word in command]


class PlainCluster:
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self.plan, self.scope = plan, scope
        self.replicas = {
            name: [Replica(workload, number, scope) for number in range(workload.replicas)]
            for name, workload in plan.workloads.items()
        }
        self.trace_paths: set[str] = set()
        for replica in self.running("jaeger"):
            self._take_traces(replica.ports[4318])
        self._start(self.running(*STORES))
        self._start([replica for replica in self.running("turnhall") if replica.workload.runs_once])
        self.tables_after_jobs = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").split()
        self._start(self.servers())
        self.entry = self.resolve(*plan.entry)[0]

    def running(self, *programs: str) -> list[Replica]:
        return [replica for each in self.replicas.values() for replica in each if replica.workload.program in programs]

    def servers(self) -> list[Replica]:
        return [replica for replica in self.running("turnhall") if not replica.workload.runs_once]

    def resolve(self, host: str, port: int) -> list[int]:
        name, port = self.plan.routes[host, port]
        return [replica.ports[port] for replica in self.replicas[name]]

    def sql(self, statement: str) -> str:
        return run(["psql", "-XqAt", "-c", statement, self.replicas["migrate"][0].environment["TURNHALL_DATABASE_URL"]])

    def redis(self, *words: str) -> str:
        (redis,) = self.replicas["redis"]
        return run(redis.local(["redis-cli", "-e", "-p", "6379", *words]), env=redis.environment).strip()

    def _start(self, replicas: list[Replica]) -> None:
        for replica in replicas:
            command, options = self._turnhall(replica) if replica.workload.program == "turnhall" else _store(replica)
            options |= {"env": replica.environment, "cwd": replica.folder}
            if replica.workload.runs_once:
                run(command, **options)
            else:
                replica.process = self.scope.start(replica.name, command, **options)
        for replica in replicas:
            assert bool(replica.workload.probes) != replica.workload.runs_once, f"the probes of {replica.name}"
            for probe in replica.workload.probes:
                replica.process.await_ready(lambda: replica.passes(probe))

    def _turnhall(self, replica: Replica) -> tuple[list[str], dict[str, Any]]:
        for name, value in (image.ENV | replica.workload.variables).items():
            if name.endswith("_LISTEN"):
                assert value.startswith("0.0.0.0:"), f"no other container could reach {name}"
                value = f"127.0.0.1:{replica.ports[int(value.partition(':')[2])]}"
            assert "://" not in value or URL.match(value), f"{name} names no port, so it cannot be replaced"
            replica.environment[name] = URL.sub(self._local_urls, value)
        replica.environment["TURNHALL_DATA_DIR"] = str(replica.folder)
        return replica.local(image.ENTRYPOINT + (replica.workload.arguments or image.CMD)), {}

    def _local_urls(self, url: re.Match[str]) -> str:
        """A name with many addresses becomes a list, which is the same to Turnhall."""
        return ",".join(f"{url[1]}127.0.0.1:{port}" for port in self.resolve(url[2], int(url[3])))

    def _take_traces(self, port: int) -> None:
        paths = self.trace_paths

        class Collector(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                self.rfile.read(int(self.headers["content-length"]))
                paths.add(self.path)
                self.send_response_only(200)
                self.end_headers()

        server = self.scope.enter_context(ThreadingHTTPServer(("127.0.0.1", port), Collector))
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        self.scope.callback(server.shutdown)


def _store(replica: Replica) -> tuple[list[str], dict[str, Any]]:
    workload = replica.workload
    port, listen = STORES[workload.program]
    replica.environment |= workload.variables
    options = _set_up_postgres(replica) if workload.program == "postgres" else {}
    return [*workload.arguments, *listen, str(replica.ports[port])], options


def _set_up_postgres(replica: Replica) -> dict[str, Any]:
    """Does what the image does on its first start: a user with a password, and a database of the same name."""
    variables, user = replica.environment, replica.environment["POSTGRES_USER"]
    variables["PGDATA"] = str(replica.folder / "data")
    # Debian keeps the server's programs off the path.
    variables["PATH"] += "".join(f":{path}" for path in sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1])
    owner: dict[str, Any] = {}
    if os.geteuid() == 0:
        owner = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        os.chown(replica.folder, NOBODY, NOBODY)
    (replica.folder / "password").write_text(variables["POSTGRES_PASSWORD"])
    (replica.folder / "password").chmod(0o644)
    options = {"env": variables, "cwd": replica.folder, **owner}
    flags = ["--username", user, "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
    run(["initdb", *flags, *variables["POSTGRES_INITDB_ARGS"].split()], **options)
    run(["postgres", "--single", "-F", "postgres"], input=f"CREATE DATABASE {user}\n", **options)
    return owner | {"stop_with": signal.SIGQUIT}
