"""Running programs, on loopback ports of their own."""

import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar
from unittest import SkipTest

ROOT = Path(__file__).resolve().parents[2]
TURNHALL = Path(os.environ.get("TURNHALL_BIN", ROOT / "target/debug/turnhall")).resolve()
# All that a program inherits, so that no setting of whoever runs the tests reaches it.
BARE = {"PATH": os.environ["PATH"]}
# Far longer than anything should take: it tells a hang from a slow machine.
PATIENCE = 120

T = TypeVar("T")
Command = Sequence[str | Path]


def attempt(command: Command, **options: Any) -> subprocess.CompletedProcess[str]:
    if command[0] in os.environ.get("TURNHALL_TEST_LACKING", "").split():
        raise SkipTest(f"{command[0]} is not installed")
    return subprocess.run(command, capture_output=True, text=True, **{"env": BARE, "timeout": PATIENCE, **options})


def run(command: Command, **options: Any) -> str:
    """Runs a program that must succeed, and returns what it printed."""
    outcome = attempt(command, **options)
    assert outcome.returncode == 0, f"{command} failed:\n{outcome.stdout}{outcome.stderr}"
    return outcome.stdout


def eventually(what: str, probe: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (value := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


class Scope(ExitStack):
    """Holds a folder, ports and processes until its `with` ends."""

    def __init__(self) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="turnhall-deploy-")))
        # PostgreSQL's user must pass through.
        self.folder.chmod(0o711)

    def port(self) -> int:
        """A port that the system picks. A socket that never listens holds it, and lets a server listen beside it."""
        holder = self.enter_context(socket.socket())
        holder.bind(("127.0.0.1", 0))
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        return holder.getsockname()[1]

    def start(self, name: str, command: Command, **options: Any) -> "Process":
        process = Process(self.folder / f"{name}.log", command, **{"env": BARE, **options})
        self.callback(process.stop)
        return process


class Process:
    def __init__(self, log: Path, command: Command, stop_with: int = signal.SIGKILL, **options: Any) -> None:
        self._log, self._stop_with = log, stop_with
        with log.open("w") as output:
            self.child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)

    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def await_ready(self, is_ready: Callable[[], object]) -> None:
        def probe() -> object:
            assert self.child.poll() is None, f"{self._log.stem} has ended:\n{self.log()[-3000:]}"
            return is_ready()

        eventually(f"{self._log.stem} to be ready", probe)

    def stop(self) -> None:
        self.child.send_signal(self._stop_with)
        self.child.wait()
