import "./create/create.css";
import { useState } from "react";
import { useLocation } from "wouter";
import { client, required } from "../api/client";
import { placeError } from "../api/placeError";
import { ensureSession } from "../api/session";
import { useAction } from "../api/useAction";
import { fitChoice, GameFields } from "../catalog/GameFields";
import { useCatalog } from "../catalog/gameTypes";
import { RatedField } from "../catalog/RatedField";
import { TimeControlPicker } from "../catalog/TimeControlPicker";
import { count } from "../catalog/words";
import { ActionForm } from "../ui/ActionForm";
import { Checkbox, TextField } from "../ui/Field";
import { Card, Page } from "../ui/Page";
import { type Draft, FIRST_DRAFT, toRequest } from "./create/draft";
import { FormatFields } from "./create/FormatFields";
import { LengthField } from "./create/LengthField";
import { RareFields } from "./create/RareFields";
import { StartTimeField } from "./create/StartTimeField";
import { accessTo, tournamentPath } from "./paths";
import { mostRounds } from "./refusals";

const BREAKS = [0, 10, 30, 60, 300, 900, 3600, 86_400];

export default function NewTournamentPage() {
  const [, navigate] = useLocation();
  const [typed, setDraft] = useState(FIRST_DRAFT);
  const draft = { ...typed, ...fitChoice(useCatalog(), typed) };
  const [plays, setPlays] = useState(true);
  const change = (part: Partial<Draft>) => setDraft({ ...draft, ...part });

  const create = useAction(async () => {
    await ensureSession();
    const tournament = required((await client.tournaments.createTournament(toRequest(draft))).tournament);
    // The tournament exists either way, and its page has a button with which to try again.
    if (plays) await client.tournaments.joinTournament(accessTo(tournament)).catch(() => undefined);
    navigate(tournamentPath(tournament), { replace: true });
  });
  const errors = placeError(create.error, ["name", "startTime", "rounds", "maxEntrants"]);
  const most = mostRounds(create.error);
  if (most) errors.rounds = `${draft.maxEntrants} players can play at most ${count(most, "round")}.`;

  return (
    <Page title="New tournament" width="medium">
      <ActionForm action={create} submit="Create tournament" error={errors.form}>
        <div className="card">
          <TextField
            label="Name"
            placeholder="Friday blitz"
            required
            maxLength={80}
            error={errors.name}
            value={draft.name}
            onChange={({ target }) => change({ name: target.value })}
          />
          <FormatFields draft={draft} change={change} errors={errors} />
        </div>
        <Card title="Games">
          <GameFields twoPlayers value={draft} onChange={change} />
          <TimeControlPicker timedOnly value={draft.clock} onChange={(clock) => change({ clock })} />
          <RatedField
            choice={draft}
            label="Rated: games between people change their ratings"
            checked={draft.rated}
            onChange={(rated) => change({ rated })}
          />
        </Card>
        <Card title="Entry and schedule">
          <div className="field-pair">
            <StartTimeField draft={draft} change={change} errors={errors} />
            <LengthField
              label="Break between rounds"
              choices={BREAKS}
              zero="None"
              value={draft.roundBreak}
              onChange={(roundBreak) => change({ roundBreak })}
            />
          </div>
          <div>
            <Checkbox label="I will play too" checked={plays} onChange={({ target }) => setPlays(target.checked)} />
            <Checkbox
              label="Private: only those with the link can join or watch"
              checked={draft.private}
              onChange={({ target }) => change({ private: target.checked })}
            />
          </div>
        </Card>
        <RareFields draft={draft} change={change} errors={errors} />
      </ActionForm>
    </Page>
  );
}
