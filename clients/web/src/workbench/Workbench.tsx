import { useEffect } from "react";
import { errorSentence } from "../api/errors";
import { useShared } from "../api/listeners";
import logo from "../app/logo.svg";
import { Tree } from "../script/Tree";
import { Button } from "../ui/Button";
import { Card } from "../ui/Page";
import { Loading } from "../ui/States";
import { lastSave, newSeed, restart, type Shown, shown, trouble } from "./bench";
import { Console } from "./Console";
import { Log } from "./Log";
import { Problem, ReplayProblem } from "./Problem";
import { SetUp } from "./SetUp";
import { Toolbar } from "./Toolbar";
import { useBots } from "./useBots";
import { Viewer } from "./Viewer";
import { viewersOf } from "./words";

export function Workbench() {
  const [save, game, error] = [useShared(lastSave), useShared(shown), useShared(trouble)];
  const title = save?.game?.title;
  useEffect(() => {
    document.title = [title, "Workbench", "Turnhall"].filter(Boolean).join(" · ");
  }, [title]);

  return (
    <>
      <header className="bench-header">
        <img src={logo} alt="" width={28} height={28} />
        <h1>
          {title} <span className="muted">Workbench</span>
        </h1>
        <p className="muted small" role="status">
          {save && `Revision ${save.revision}`}
        </p>
        {game && (
          <>
            <Button icon="undo" title="The same deal, with no moves" onClick={() => restart()}>
              Restart
            </Button>
            <Button variant="primary" repeatable onClick={() => restart({ seed: newSeed() })}>
              New deal
            </Button>
          </>
        )}
        <a className="button" href="/" target="_blank">
          Open the site
        </a>
      </header>
      <main className="bench stack">
        {error !== undefined && <Problem title="No answer" text={errorSentence(error)} />}
        {save?.problem && (
          <Problem title="The last save has a problem" text={save.problem}>
            {save.game
              ? "The workbench plays the latest save that could be loaded."
              : "Mend it and save, and the game appears here."}
          </Problem>
        )}
        {game ? <Bench shown={game} /> : !error && !save?.problem && <Loading />}
      </main>
    </>
  );
}

function Bench({ shown }: { shown: Shown }) {
  const { script, trial, replay } = shown;
  const { position } = replay;
  const botProblem = useBots(shown);
  return (
    <div className="bench-columns">
      <div className="stack">
        <SetUp script={script} />
        <Toolbar shown={shown} />
        <ReplayProblem shown={shown} />
        {botProblem && <Problem title="A bot failed" text={botProblem} />}
        {position && (
          <div className="viewers">
            {viewersOf(trial.seats).map((seat) => (
              <Viewer key={seat ?? "spectator"} {...{ shown, position, seat }} />
            ))}
          </div>
        )}
      </div>
      <div className="stack">
        <Log shown={shown} />
        <Console shown={shown} />
        {position && (
          <Card title="True state">
            <Tree value={position.state} />
          </Card>
        )}
      </div>
    </div>
  );
}
