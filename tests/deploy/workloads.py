"""What Compose and Kubernetes have in common: things to run, and names that lead to them."""

import re
from dataclasses import dataclass
from pathlib import Path

from programs import ROOT, TURNHALL, run

# The part of a URL before its host, then the host, then the port.
URL = re.compile(r"(\w+://(?:[^@/]*@)?)([\w.-]+):(\d+)")
ROLES = ["gateway", "accounts", "matchmaking", "game-engine", "ai-worker", "tournament"]


@dataclass
class HttpProbe:
    port: int
    path: str


@dataclass
class Workload:
    name: str
    image: str
    arguments: list[str]
    variables: dict[str, str]
    replicas: int
    probes: list[HttpProbe | list[str]]
    runs_once: bool

    @property
    def program(self) -> str:
        """The image's name, without its registry or tag."""
        return self.image.rpartition("/")[2].partition(":")[0]

    def calls(self) -> list[tuple[str, int]]:
        """The host and port of each URL among its variables."""
        urls = [value for value in self.variables.values() if "://" in value]
        assert all(URL.match(url) for url in urls), f"a URL of {self.name} names no port"
        return [(host, int(port)) for url in urls for _, host, port in URL.findall(url)]


@dataclass
class Plan:
    workloads: dict[str, Workload]
    # From a host and port, as a pod would dial them, to a workload's name and its own port.
    routes: dict[tuple[str, int], tuple[str, int]]
    # Where clients come in.
    entry: tuple[str, int]


@dataclass
class Secrets:
    file: Path
    values: dict[str, str]

    @classmethod
    def make(cls, file: Path) -> "Secrets":
        run([ROOT / "deploy/make-secrets", "--binary", TURNHALL, file])
        return cls(file, dict(re.findall(r"^(\w+)=(.*)$", file.read_text(), re.MULTILINE)))
