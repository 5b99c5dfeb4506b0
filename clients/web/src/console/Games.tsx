import { type Game, GameState } from "@turnhall/sdk";
import { Fragment } from "react";
import { Link } from "wouter";
import { reasonLabel, scoreLabel } from "../catalog/results";
import { useGameSummary } from "../listing/GameRow";
import { SeatName } from "../listing/PlayerName";
import { Time } from "../ui/Time";
import { useList } from "./data";
import { Filters, useFilter } from "./Filters";
import { Listing } from "./Listing";
import { ConsolePage, OpenById, pathOf, Who } from "./parts";
import { staff } from "./staff";

const STATES: Partial<Record<string, GameState[]>> = {
  live: [GameState.ACTIVE, GameState.PAUSED],
  waiting: [GameState.WAITING],
  over: [GameState.FINISHED],
};

const FILTERS = {
  state: { label: "State", options: { "": "Any", live: "Live", waiting: "Waiting", over: "Over" } },
  rated: { label: "Rated", options: { "": "Either", yes: "Rated", no: "Casual" } },
  gameType: { label: "Game type" },
  playerId: { label: "Player id" },
  tournamentId: { label: "Tournament id" },
};

export function GamesPage() {
  const filter = useFilter();
  return (
    <ConsolePage title="Games">
      <Filters filters={FILTERS} />
      <Games
        title="Newest first"
        states={STATES[filter("state")]}
        rated={filter("rated") ? filter("rated") === "yes" : undefined}
        gameType={filter("gameType")}
        playerId={filter("playerId")}
        tournamentId={filter("tournamentId")}
      />
      <OpenById kind="games" label="Game id" />
    </ConsolePage>
  );
}

interface GamesProps extends Partial<Pick<Game, "gameType" | "rated" | "tournamentId">> {
  title: string;
  states?: GameState[];
  playerId?: string;
  pageSize?: number;
}

export function Games({ title, ...request }: GamesProps) {
  return (
    <Listing
      title={title}
      rows={useList(staff.games.listAllGames, "games", { ...request, summary: true })}
      empty="No games"
      keyOf={({ id }) => id}
      columns={{
        Game: (game) => (
          <Link href={pathOf("games", game.id)}>
            <Summary game={game} />
          </Link>
        ),
        Players: (game) => <Seats game={game} />,
        State: (game) => <Standing game={game} />,
        Created: ({ createTime }) => <Time at={createTime} />,
      }}
    />
  );
}

export function Summary({ game }: { game: Game }) {
  return useGameSummary(game);
}

export function Seats({ game }: { game: Game }) {
  return game.seats.map((seat, index) => (
    <Fragment key={seat.side}>
      {index > 0 && <span className="muted"> vs </span>}
      {seat.playerId ? <Who id={seat.playerId} name={seat.name} /> : <SeatName game={game} seat={seat} plain />}
    </Fragment>
  ));
}

const UNFINISHED: Partial<Record<GameState, string>> = { [GameState.WAITING]: "Waiting", [GameState.PAUSED]: "Paused" };

export function Standing({ game: { state, result, voided, private: isPrivate } }: { game: Game }) {
  return (
    <span className="row">
      {result && [scoreLabel(result), reasonLabel(result)].filter(Boolean).join(" · ")}
      {!result && <span className="badge good">{UNFINISHED[state] ?? "Playing"}</span>}
      {voided && <span className="badge bad">Void</span>}
      {isPrivate && <span className="badge">Private</span>}
    </span>
  );
}
