import { type ExportGameResponse, GameState } from "@turnhall/sdk";
import { useEffect, useRef, useState } from "react";
import { client } from "../api/client";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { saveFile } from "../ui/saveFile";
import { ErrorText } from "../ui/States";

/** The API exports one game to a call, and this many calls are open at a time. */
const PAGE_SIZE = 50;

/** Saves all of a player's finished games as one file, which the import page reads. */
export function ExportGames({ playerId }: { playerId: string }) {
  const [done, setDone] = useState(0);
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  const save = useAction(async () => {
    const { signal } = (running.current = new AbortController());
    const files: ExportGameResponse[] = [];
    const request = { playerId, state: GameState.FINISHED, summary: true, pageSize: PAGE_SIZE, pageToken: "" };
    do {
      setDone(files.length);
      const { games, nextPageToken } = await client.games.listGames(request, { signal });
      files.push(...(await Promise.all(games.map(({ id }) => client.games.exportGame({ gameId: id }, { signal })))));
      request.pageToken = nextPageToken;
    } while (request.pageToken);
    saveFile(joinFiles(files));
  });

  return (
    <>
      <Button icon="download" busy={save.busy} onClick={save.run}>
        {save.busy && done > 0 ? `Exported ${done}…` : "Export"}
      </Button>
      <ErrorText error={save.error} />
    </>
  );
}

/** One file may hold games of every type, but it is PGN only if all are chess. */
function joinFiles(files: ExportGameResponse[]) {
  const kind = files.find(({ fileName }) => !fileName.endsWith(".pgn")) ?? files[0];
  if (!kind) throw new Error("There is no finished game to export yet.");
  return {
    text: files.map(({ text }) => text).join("\n"),
    mediaType: kind.mediaType,
    fileName: kind.fileName.replace(/.*\./, "turnhall-games."),
  };
}
