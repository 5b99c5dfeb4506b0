import type { Page } from "@playwright/test";
import type { Person } from "./people";
import type { Server } from "./server";
import { button } from "./table";

/** Long enough that nobody runs out of time on a slow machine. */
export const RAPID = { timeControl: { initial: "900s" }, firstMoveTimeout: "600s" };

interface GameJson {
  id: string;
  state: string;
  inviteCode?: string;
  moves?: string[];
  offers?: { id: string }[];
}

/** A game, as those without a browser take part in it. */
export class Game {
  constructor(
    private readonly server: Server,
    readonly id: string,
    readonly inviteCode = "",
  ) {}

  /** Opens a room of tic-tac-toe, unless the settings say otherwise. Its host moves first. */
  static async open(server: Server, host: Person, settings: object = {}): Promise<Game> {
    const request = { gameType: "tic-tac-toe", ...RAPID, ...settings };
    const { game } = await server.call<{ game: GameJson }>("/games", request, host.token);
    return new Game(server, game.id, game.inviteCode);
  }

  get path(): string {
    return `/games/${this.id}`;
  }

  get link(): string {
    return this.inviteCode ? `${this.path}?invite=${this.inviteCode}` : this.path;
  }

  async read({ token }: Person): Promise<GameJson> {
    return (await this.server.call<{ game: GameJson }>(this.path, undefined, token)).game;
  }

  /** Posts to one of the game's routes, such as `join`. */
  act({ token }: Person, route: string, body: object = {}) {
    return this.server.call(`${this.path}/${route}`, body, token);
  }

  move(person: Person, moveNumber: number, move: string) {
    return this.act(person, "moves", { moveNumber, move });
  }

  async answerOffer(person: Person, accept: boolean) {
    const { offers: [offer] = [] } = await this.read(person);
    return this.act(person, `offers/${offer?.id ?? "none"}/answer`, { accept });
  }

  /** Follows the game's link in a browser, and takes a seat. */
  async joinIn(page: Page): Promise<void> {
    await page.goto(this.link);
    await button(page, "Join the game").click();
  }
}
