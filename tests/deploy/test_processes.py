"""The manifests' and the Compose file's own commands, variables and probes make a cluster that works."""

import json
from collections.abc import Iterator

import pytest
import rest
import yaml
from manifests import render
from plain_cluster import PlainCluster
from plans import plan_of
from programs import PATIENCE, ROOT, TURNHALL, Scope, eventually, run
from rest import Guest
from workloads import Secrets


@pytest.fixture(scope="module", params=["compose", "trial", pytest.param("production", marks=pytest.mark.slow)])
def cluster(request: pytest.FixtureRequest, secrets: Secrets) -> Iterator[PlainCluster]:
    with Scope() as scope:
        yield PlainCluster(plan_of(request.param, secrets), scope)


def test_the_job_alone_makes_every_table(cluster: PlainCluster) -> None:
    tables = cluster.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").split()
    assert "games" in tables and sorted(cluster.tables_after_jobs) == sorted(tables)


def test_every_url_leads_to_a_role_that_is_ready(cluster: PlainCluster) -> None:
    for replica in cluster.servers():
        for host, port in replica.workload.calls():
            if cluster.plan.workloads[cluster.plan.routes[host, port][0]].program == "turnhall":
                variable = f"TURNHALL_{host.upper().replace('-', '_')}_URL"
                assert replica.workload.variables[variable] == f"http://{host}:{port}"
                count = len(cluster.resolve(host, port))
                found = f"{host}: {count} of {count} replicas are ready"
                eventually(f"{replica.name} to log {found}", lambda: found in replica.process.log())


def test_two_guests_meet_play_and_are_rated(cluster: PlainCluster) -> None:
    players = [Guest(cluster.entry), Guest(cluster.entry)]
    tickets = [player.call("tickets", {"gameType": "tic-tac-toe", "rated": True})["ticket"] for player in players]
    game_id = eventually("a match", lambda: players[0].call(f"tickets/{tickets[0]['id']}")["ticket"]["gameId"])
    game = players[0].game(game_id)
    players.sort(key=lambda player: player.id != game["seats"][0]["playerId"])
    for index, move in enumerate("a1 a2 b1 b2 c1".split()):
        game = players[index % 2].move(game_id, index + 1, move)
    assert (game["result"]["scores"], game["result"]["reason"]) == ([1, 0], "line")
    ratings = eventually("a rating", lambda: players[0].call("players/me")["player"]["ratings"])
    assert ratings[0]["rating"] == 1520


def test_every_worker_takes_bot_turns_from_the_stream_that_keda_watches(cluster: PlainCluster) -> None:
    player = Guest(cluster.entry)
    stream = render("trial+keda").named("ScaledObject")["ai-worker"]["spec"]["triggers"][0]["metadata"]["stream"]

    def all_took_one() -> bool:
        player.play_a_bot()
        return all(
            _metric(worker.ports[9090], "turnhall_search_duration_seconds_count")
            for worker in cluster.replicas["ai-worker"]
        )

    eventually("a turn for every worker", all_took_one)
    assert cluster.redis("TYPE", stream) == "stream"
    eventually("the stream to empty", lambda: cluster.redis("XLEN", stream) == "0")


def _metric(port: int, name: str) -> float:
    lines = rest.send(port, "/metrics")[1].splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith((f"{name} ", f"{name}{{")))


def test_hints_and_tournaments_are_served(cluster: PlainCluster) -> None:
    player = Guest(cluster.entry)
    hint = player.call("ai/suggest-move", {"gameType": "tic-tac-toe", "moves": ["a1", "a2", "b1", "b2"]})
    assert hint["move"] == "c1"

    event = player.call("tournaments", {"name": "Trial", "gameType": "tic-tac-toe", "format": "knockout"})
    path = f"tournaments/{event['tournament']['id']}"
    for action, body in [("join", {}), ("join", {"bot": "easy"}), ("start", {})]:
        player.call(f"{path}/{action}", body)
    (game,) = eventually("the first round", lambda: player.call("games?playerId=me")["games"])
    player.call(f"games/{game['id']}/resign", {})
    eventually("the end", lambda: player.call(path)["tournament"]["state"] == "TOURNAMENT_STATE_FINISHED")


def test_the_admin_key_opens_accounts_and_the_engine(cluster: PlainCluster) -> None:
    player = Guest(cluster.entry)
    admin = [TURNHALL, "admin", "--server", f"127.0.0.1:{cluster.entry}"]
    # As the docs do it: in an accounts container, which has the key.
    environment = cluster.replicas["accounts"][0].environment
    assert run([*admin, "abort", player.play_a_bot()], env=environment).startswith("Aborted")
    assert run([*admin, "ban", player.id], env=environment).startswith("Banned")


def test_metrics_are_where_prometheus_looks_and_traces_go_to_jaeger(cluster: PlainCluster) -> None:
    (job,) = yaml.safe_load((ROOT / "deploy/monitoring/prometheus.yaml").read_text())["scrape_configs"]
    (lookup,) = job["dns_sd_configs"]
    for replica in cluster.servers():
        assert replica.workload.name in lookup["names"]
        assert _metric(replica.ports[lookup["port"]], "turnhall_ready") == 1
    if "jaeger" in cluster.replicas:
        Guest(cluster.entry)
        assert eventually("a trace", lambda: cluster.trace_paths) == {"/v1/traces"}


# Last, since the others share the cluster that it stops.
def test_each_role_stops_cleanly_having_written_no_file_and_misread_no_variable(cluster: PlainCluster) -> None:
    for replica in cluster.servers():
        replica.process.child.terminate()
    for replica in cluster.servers():
        assert replica.process.child.wait(PATIENCE) == 0
        assert not list(replica.folder.iterdir())
        assert "TURNHALL_" not in replica.process.log()
        if replica.workload.variables.get("TURNHALL_LOG_FORMAT") == "json":
            assert all(json.loads(line) for line in replica.process.log().splitlines())
