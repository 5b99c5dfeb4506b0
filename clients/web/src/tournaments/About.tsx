import { type Duration, durationMs, timestampDate, type Tournament, TournamentState } from "@turnhall/sdk";
import type { ReactNode } from "react";
import { client } from "../api/client";
import { useAction } from "../api/useAction";
import { count, lengthLabel } from "../catalog/words";
import { PlayerName } from "../listing/PlayerName";
import { Button } from "../ui/Button";
import { CopyLink } from "../ui/CopyLink";
import { Card } from "../ui/Page";
import { saveFile } from "../ui/saveFile";
import { ErrorText } from "../ui/States";
import { accessTo, tournamentPath } from "./paths";
import { tieBreak } from "./words";

const moment = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/** A tournament's rules, its link and its files. */
export function About({ tournament }: { tournament: Tournament }) {
  const download = useAction((format: string) => exportFile(tournament, format).then(saveFile));
  const downloadButton = (format: string, label: string) => (
    <Button icon="download" busy={download.busy} onClick={() => download.run(format)}>
      {label}
    </Button>
  );
  return (
    <Card title="About">
      <dl className="tournament-facts">
        {facts(tournament).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt className="muted">{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      {(tournament.private || tournament.state === TournamentState.OPEN) && (
        <CopyLink label={tournament.private ? "Private link" : "Invite others"} path={tournamentPath(tournament)} />
      )}
      {tournament.round > 0 && (
        <div className="tournament-files">
          {downloadButton("pgn", tournament.gameType === "chess" ? "Games (PGN)" : "Games")}
          {downloadButton("trf", "Results (TRF)")}
        </div>
      )}
      <ErrorText error={download.error} />
    </Card>
  );
}

function facts(tournament: Tournament): [string, ReactNode][] {
  const { state, format, entrantCount, maxEntrants, startTime, rounds, replays, lateEntry, halfPointBye } = tournament;
  const length = (duration: Duration | undefined) =>
    duration && durationMs(duration) > 0 && lengthLabel(durationMs(duration) / 1000);
  const { organiserId } = tournament;
  const isOpen = state === TournamentState.OPEN;
  const most = isOpen && maxEntrants < 10_000 ? ` of at most ${maxEntrants}` : "";
  const replayed = replays > 0 ? `Up to ${count(replays, "replay")}, then the` : "The";
  return [
    ["Organiser", organiserId === "admin" ? "This site" : <PlayerName key="name" playerId={organiserId} />],
    ["Players", `${entrantCount.toLocaleString("en")}${most}`],
    ["Start", startTime && moment.format(timestampDate(startTime))],
    ["Rounds", rounds > 0 && rounds],
    ["Breaks", length(tournament.roundBreak)],
    ["Show up within", length(tournament.firstMoveTimeout)],
    ["Late entry", lateEntry && (halfPointBye ? "Yes, with half a point" : "Yes")],
    ["After a draw", format === "knockout" && `${replayed} higher seed goes on`],
    ["Tie-breaks", tournament.tieBreaks.map((name) => tieBreak(name).title).join(", ")],
  ];
}

async function exportFile(tournament: Tournament, format: string) {
  const request = { ...accessTo(tournament), format };
  const file = await client.tournaments.exportTournament(request);
  for (let pageToken = file.nextPageToken; pageToken;) {
    const page = await client.tournaments.exportTournament({ ...request, pageToken });
    file.text += page.text;
    pageToken = page.nextPageToken;
  }
  return file;
}
