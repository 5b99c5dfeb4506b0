"""The example bots and the TypeScript guide's example, on an SDK that is installed outside the checkout."""

import itertools
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import rest
from installed import INSTALL_TARGET, cargo
from programs import BARE, ROOT, TURNHALL, Process, Scope, eventually, run

EXAMPLES = ROOT / "examples"


def build_typescript_bot(examples: Path, folder: Path) -> Path:
    shutil.copytree(examples / "bot-typescript", folder, ignore=shutil.ignore_patterns("node_modules"))
    run(["npm", "run", "build", "--workspace", "clients/typescript"], cwd=ROOT, env=os.environ)
    package = run(["npm", "pack", "--silent", ROOT / "clients/typescript/dist"], cwd=folder, env=os.environ).strip()
    run(["npm", "install", "--prefer-offline", f"./{package}"], cwd=folder, env=os.environ)
    run(["npm", "run", "build"], cwd=folder, env=os.environ)
    return folder


@pytest.fixture(scope="module")
def typescript_project(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build_typescript_bot(EXAMPLES, tmp_path_factory.mktemp("typescript") / "bot")


def serve(scope: Scope, port: int) -> Process:
    command = [TURNHALL, "--listen", f"127.0.0.1:{port}", "--rate-limits", "off"]
    server = scope.start("turnhall", command, cwd=scope.folder)
    server.await_ready(lambda: rest.send(port, "/readyz")[0] == 200)
    return server


def test_each_bot_is_under_sixty_lines() -> None:
    lengths = [len(path.read_text().splitlines()) for path in EXAMPLES.glob("bot-*/bot.[rtp]*")]
    assert len(lengths) == 3 and max(lengths) < 60


def test_the_bots_play_one_another_and_outlive_a_killed_server(scope: Scope, typescript_project: Path) -> None:
    play_one_another(scope, EXAMPLES, typescript_project, TURNHALL.with_name("example-bot"))


@pytest.mark.slow
def test_the_last_releases_bots_do_so_unchanged_on_todays_sdks(scope: Scope) -> None:
    examples = Path(os.environ["TURNHALL_TEST_RELEASE"], "examples")
    manifest = shutil.copytree(examples / "bot-rust", scope.folder / "rust") / "Cargo.toml"
    manifest.write_text(
        re.sub(r'path = "../../clients/rust".*(?= })', f'path = "{ROOT}/clients/rust"', manifest.read_text())
    )
    shutil.copy(ROOT / "Cargo.lock", manifest.parent)
    cargo("build", cwd=manifest.parent)
    typescript = build_typescript_bot(examples, scope.folder / "typescript")
    play_one_another(scope, examples, typescript, INSTALL_TARGET / "debug/example-bot")


def play_one_another(scope: Scope, examples: Path, typescript_project: Path, rust_bot: Path) -> None:
    port = scope.port()
    server = serve(scope, port)
    run([examples / "bot-python/generate", scope.folder / "python"])
    commands = {
        "rust": [rust_bot],
        "typescript": ["node", typescript_project / "bot.js"],
        "python": [sys.executable, "-B", examples / "bot-python/bot.py"],
    }
    environment = BARE | {"PYTHONPATH": str(scope.folder / "python")}
    arguments = [f"127.0.0.1:{port}", "mnk-7x7-4"]
    bots = [scope.start(name, [*command, *arguments], env=environment) for name, command in commands.items()]
    for bot in bots:
        bot.await_ready(lambda: "Signed in" in bot.log())
    ids = sorted(re.findall(r"Signed in as (\w+)", bot.log())[0] for bot in bots)

    def games(state: str) -> list[dict]:
        assert all(bot.child.poll() is None for bot in bots), [bot.log()[-1000:] for bot in bots]
        return json.loads(rest.send(port, f"/v1/games?state=GAME_STATE_{state}&pageSize=100")[1])["games"]

    cut, *_ = eventually("a game's first moves", lambda: [it for it in games("ACTIVE") if 0 < len(it["moves"]) < 5])
    server.stop()
    serve(scope, port)

    pairs = set()

    def have_all_met() -> bool:
        for game in games("FINISHED"):
            assert game["result"]["reason"] in ("line", "board-full")
            if game["id"] > cut["id"]:
                pairs.add(tuple(sorted(seat["playerId"] for seat in game["seats"])))
        return pairs == set(itertools.combinations(ids, 2))

    eventually("each pair of bots to finish a game", have_all_met)
    ended = json.loads(rest.send(port, f"/v1/games/{cut['id']}")[1])["game"]
    assert ended["state"] == "GAME_STATE_FINISHED" and ended["moves"][: len(cut["moves"])] == cut["moves"]


def test_the_example_of_the_typescript_guide_plays_a_game(scope: Scope, typescript_project: Path) -> None:
    port = scope.port()
    serve(scope, port)
    example = re.findall(r"```ts\n(.*?)```", (ROOT / "docs/typescript.md").read_text(), re.DOTALL)[0]
    (typescript_project / "guide.js").write_text(example.replace(":8080", f":{port}"))
    assert re.fullmatch(r"[xo./]{11} [xo] \[ [01.5]+, [01.5]+ \]\n", run(["node", typescript_project / "guide.js"]))
