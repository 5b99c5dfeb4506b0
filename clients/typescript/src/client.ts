import { baseUrl } from "./address.js";
import { Caller } from "./caller.js";
import { Connection, type ConnectionState } from "./connection.js";
import { cancelled } from "./error.js";
import { followGame, type FollowGameRequest, type GameView, type PlayMoveRequest } from "./follow.js";
import { AccountService } from "./generated/turnhall/v1/account_pb.js";
import { AiService } from "./generated/turnhall/v1/ai_pb.js";
import { CommunityService } from "./generated/turnhall/v1/community_pb.js";
import { GameService } from "./generated/turnhall/v1/game_service_pb.js";
import { MatchmakingService } from "./generated/turnhall/v1/matchmaking_pb.js";
import { SignInService } from "./generated/turnhall/v1/sign_in_pb.js";
import { TournamentService } from "./generated/turnhall/v1/tournament_pb.js";
import type { Socket } from "./link.js";
import {
  channels,
  serviceClient,
  type CallOptions,
  type Channel,
  type ServiceClient,
  type StreamOptions,
} from "./service.js";
import { Sessions, type SessionGrant, type SignedIn } from "./sessions.js";
import { browserStorage, type SessionStorage } from "./storage.js";
import type { Store } from "./store.js";
import { watch } from "./stream.js";
import { call } from "./unary.js";
import { onAbort, onWindow } from "./waiting.js";

export interface TurnhallOptions {
  /** The server's address, such as `http://127.0.0.1:8080`. */
  url: string | URL;
  /** Keeps the session. The default is `localStorage` in a browser, and memory elsewhere. */
  storage?: SessionStorage;
  /** For a runtime that has none of its own, such as Node 20. */
  WebSocket?: new (url: string) => Socket;
}

/** A connection to a Turnhall server, and at most one player's session. */
export class Turnhall {
  readonly accounts: ServiceClient<typeof AccountService>;
  readonly signIns: ServiceClient<typeof SignInService>;
  readonly community: ServiceClient<typeof CommunityService>;
  readonly games: ServiceClient<typeof GameService>;
  readonly matchmaking: ServiceClient<typeof MatchmakingService>;
  readonly ai: ServiceClient<typeof AiService>;
  readonly tournaments: ServiceClient<typeof TournamentService>;
  readonly connection: Store<ConnectionState>;
  readonly session: Store<SignedIn | undefined>;
  /** Resolves once `session` has what an asynchronous storage holds, or rejects with the storage's error. */
  readonly ready: Promise<void>;
  readonly #connection: Connection;
  readonly #sessions: Sessions;
  readonly #dial: () => Socket;
  readonly #closing = new AbortController();

  /** Connects at once, and stays connected until it is closed. */
  constructor(options: TurnhallOptions) {
    const url = `${baseUrl(options.url, "ws")}/v1/ws`;
    const Socket = options.WebSocket ?? (globalThis as Pick<TurnhallOptions, "WebSocket">).WebSocket;
    if (!Socket) throw new TypeError("This runtime has no WebSocket. Pass one, such as that of the package ws.");
    const sessions = new Sessions(options.storage ?? browserStorage(), `turnhall.session ${url}`);
    this.#dial = () => new Socket(url);
    const connection = new Connection(this.#dial);
    sessions.signedIn.subscribe(() => {
      if (!sessions.signedIn.get()) connection.forgetToken();
    });
    onAbort(
      this.#closing.signal,
      onWindow("storage", () => sessions.current()),
    );

    const channel = channelOf(new Caller(connection, sessions, this.#closing.signal));
    channels.set(this, channel);
    this.accounts = serviceClient(AccountService, channel);
    this.signIns = serviceClient(SignInService, channel);
    this.community = serviceClient(CommunityService, channel);
    this.games = serviceClient(GameService, channel);
    this.matchmaking = serviceClient(MatchmakingService, channel);
    this.ai = serviceClient(AiService, channel);
    this.tournaments = serviceClient(TournamentService, channel);
    this.connection = connection.state;
    this.session = sessions.signedIn;
    this.ready = sessions.slot.loaded;
    this.#connection = connection;
    this.#sessions = sessions;
  }

  /** Watches a game, and gives the whole of it, history and clocks included, after each change. */
  followGame(request: FollowGameRequest, options: StreamOptions = {}): AsyncIterable<GameView> {
    return followGame(this.games, request, options);
  }

  /** Plays a move in a followed game, with a brief reply. Gives the `sequence` by which that game has the move. */
  async playMove(request: PlayMoveRequest, options?: CallOptions): Promise<number> {
    return (await this.games.makeMove({ ...request, brief: true }, options)).sequence;
  }

  /** The server's time in milliseconds since 1970, as estimated from the games that are read and watched. */
  serverNow(): number {
    return this.#connection.clock.now();
  }

  /** Signs in with a session that your backend made: pass the whole reply of POST `/v1/admin/sessions`. */
  async signIn({ player, session }: SessionGrant): Promise<void> {
    if (!player?.id || !session?.accessToken || !session.refreshToken) {
      throw new TypeError("signIn takes { player: { id }, session: { accessToken, refreshToken } }.");
    }
    if (this.#sessions.loading) await this.#sessions.loading;
    this.#sessions.begin(player.id, session);
    await this.#sessions.slot.settled();
  }

  /**
   * Forgets the session at once, with or without a connection. The promise resolves once the server has revoked it too,
   * which is tried for as long as the client lives.
   */
  async signOut(): Promise<void> {
    if (this.#sessions.loading) await this.#sessions.loading;
    const held = this.#sessions.current();
    if (!held) return;
    this.#sessions.end(held);
    // A socket keeps the last token that it was sent, so the old session gets one of its own.
    const [connection, sessions] = [new Connection(this.#dial), new Sessions(undefined, "")];
    sessions.begin(held.playerId, held);
    try {
      const accounts = serviceClient(AccountService, channelOf(new Caller(connection, sessions, this.#closing.signal)));
      await accounts.logout({}, { timeoutMs: Infinity });
      await this.#sessions.slot.settled();
    } finally {
      connection.close();
    }
  }

  /** The session's access token, for a request that cannot use the socket, such as one from a page that is closing. */
  accessToken(): string | undefined {
    return this.#sessions.current()?.accessToken;
  }

  /** Hangs up for good: calls are cancelled, and streams end. The stored session stays. */
  close(): void {
    this.#closing.abort(cancelled());
    this.#connection.close();
  }
}

function channelOf(caller: Caller): Channel {
  return { call: (...args) => call(caller, ...args), watch: (...args) => watch(caller, ...args) };
}
