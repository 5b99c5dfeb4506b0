"""Measures each role's CPU and memory, for the resource requests: measure.py [PLAYERS [SECONDS]], on Linux.

It runs one replica of each role of the production overlay as plain processes. TURNHALL_BIN names a release build.
"""

import asyncio
import os
import re
import resource
import sys
import time
from collections import Counter
from collections.abc import Coroutine
from pathlib import Path

from load import Player
from plain_cluster import PlainCluster
from plans import plan_of
from programs import Scope
from workloads import Secrets

AI_THREADS = 2
ARRIVAL_SECONDS = 30
SIGN_INS_A_SECOND = 2


def family(pid: int) -> list[int]:
    children = [text for path in Path(f"/proc/{pid}/task").glob("*/children") for text in path.read_text().split()]
    return [pid, *map(int, children)]


def cpu_seconds(pid: int) -> float:
    fields = [Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in family(pid)]
    return sum(int(ticks) for row in fields for ticks in row[11:15]) / os.sysconf("SC_CLK_TCK")


def mebibytes(pid: int) -> float:
    """The peak of one process. A family shares its buffers, so for one it is the present proportional sum."""
    file, field = ("status", "VmHWM") if family(pid) == [pid] else ("smaps_rollup", "Pss")
    texts = [Path(f"/proc/{each}/{file}").read_text() for each in family(pid)]
    return sum(int(re.findall(rf"^{field}:\s+(\d+)", text, re.MULTILINE)[0]) for text in texts) / 1024


async def report(title: str, cluster: PlainCluster, tally: Counter[str], seconds: float) -> None:
    replicas = cluster.servers() + cluster.running("postgres", "redis")
    pids = {replica.workload.name: replica.process.child.pid for replica in replicas}
    before, start = {name: cpu_seconds(pid) for name, pid in pids.items()}, time.monotonic()
    tally.clear()
    await asyncio.sleep(seconds)
    seconds = time.monotonic() - start
    print(f"{title}; calls a second:", ", ".join(f"{name} {count / seconds:.1f}" for name, count in tally.items()))
    for name, pid in pids.items():
        print(f"  {name:12} {1000 * (cpu_seconds(pid) - before[name]) / seconds:5.0f}m {mebibytes(pid):5.0f} MiB")


async def during(measuring: Coroutine[None, None, None], work: list[Coroutine[None, None, None]]) -> None:
    """A failure of any of the work ends the run."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(each) for each in work]
        await measuring
        for task in tasks:
            task.cancel()


async def measure(cluster: PlainCluster, players: int, seconds: float) -> None:
    tally = Counter[str]()
    await report("Idle", cluster, tally, 3)
    member, *others = [await Player.arrive(cluster.entry, tally) for _ in range(1 + AI_THREADS)]
    await during(report("Bots", cluster, tally, seconds / 5), [other.keep_a_thread_busy() for other in others])

    login = {"email": "member@example.com", "password": "a password to measure"}
    await member.call("AccountService/Register", name="Member", **login)
    event = await member.call("TournamentService/CreateTournament", name="Open", gameType="chess", format="swiss")
    event_id = event["tournament"]["id"]
    entrants = [await Player.arrive(cluster.entry, tally) for _ in range(players // 20 * 2)]
    for entrant in entrants:
        await entrant.call("TournamentService/JoinTournament", tournamentId=event_id)
    await member.call("TournamentService/StartTournament", tournamentId=event_id)

    async def sign_in() -> None:
        while True:
            await asyncio.gather(member.call("AccountService/Login", **login), asyncio.sleep(1 / SIGN_INS_A_SECOND))

    async def arrive(number: int) -> None:
        await asyncio.sleep(ARRIVAL_SECONDS * number / players)
        await (await Player.arrive(cluster.entry, tally)).queue_and_play()

    async def after_the_arrivals() -> None:
        await asyncio.sleep(ARRIVAL_SECONDS)
        await report(f"{players} players", cluster, tally, seconds)

    work = [sign_in(), *map(arrive, range(players - len(entrants)))]
    await during(after_the_arrivals(), work + [entrant.follow_and_play(event_id) for entrant in entrants])


def main(players: int = 1000, seconds: int = 66) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with Scope() as scope:
        plan = plan_of("production", Secrets.make(scope.folder / "secrets"))
        for workload in plan.workloads.values():
            workload.replicas = 1
        # All players come from one address, and no CPU limit sizes the pool.
        plan.workloads["gateway"].variables["TURNHALL_RATE_LIMITS"] = "off"
        plan.workloads["ai-worker"].variables["TURNHALL_AI_THREADS"] = str(AI_THREADS)
        asyncio.run(measure(PlainCluster(plan, scope), players, seconds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
