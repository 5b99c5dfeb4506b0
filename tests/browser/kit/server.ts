import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const REPOSITORY = resolve(import.meta.dirname, "../../..");

const turnhall = process.env.TURNHALL_BIN ?? "target/debug/turnhall";

export const PROGRAMS = { turnhall, withNim: join(dirname(turnhall), "test-server") };

/** The real program, on a free loopback port and with a data folder of its own. */
export class Server {
  private address = "127.0.0.1:0";
  private child: ChildProcess | undefined;

  private constructor(
    private readonly program: string,
    private readonly flags: string[],
    private readonly dataDir: string,
    private readonly kind: "serve" | "cluster" | "dev" = "serve",
  ) {}

  static async launch(program: string, flags: string[]): Promise<Server> {
    const server = new Server(resolve(REPOSITORY, program), flags, await mkdtemp(join(tmpdir(), "turnhall-")));
    await server.start();
    return server;
  }

  /** Two replicas of each service behind a gateway, with PostgreSQL and Redis. */
  static async launchCluster(): Promise<Server> {
    const dataDir = await mkdtemp(join(tmpdir(), "turnhall-"));
    // Under root, PostgreSQL runs as another user.
    await chmod(dataDir, 0o711);
    const flags = ["--binary", resolve(REPOSITORY, turnhall)];
    const server = new Server(join(REPOSITORY, "deploy/local-cluster"), flags, dataDir, "cluster");
    await server.start();
    return server;
  }

  /** `turnhall game dev` on a folder, which `remove` deletes. */
  static async launchDev(folder: string): Promise<Server> {
    const server = new Server(resolve(REPOSITORY, turnhall), ["--no-open"], folder, "dev");
    await server.start();
    return server;
  }

  get url(): string {
    return `http://${this.address}`;
  }

  /** Starts the program; after `kill`, on the same port and data. */
  async start(): Promise<void> {
    const place = this.kind === "dev" ? ["game", "dev", this.dataDir] : ["--data-dir", this.dataDir];
    const flags = [...place, "--listen", this.address, ...this.flags];
    const child = spawn(this.program, flags, { env: this.kind === "cluster" ? { PATH: process.env.PATH } : {} });
    this.child = child;
    this.address = await new Promise((ready, fail) => {
      let log = "";
      child.stderr.on("data", (chunk) => (log += String(chunk)));
      child.stdout.on("data", (chunk) => {
        const address = /127\.0\.0\.1:\d+/.exec(String(chunk));
        if (address) ready(address[0]);
      });
      child.on("error", fail);
      child.on("exit", () => fail(new Error(`${this.program} ended before it was ready:\n${log}`)));
    });
  }

  /** Ends the program as a crash would. A cluster's script and `dev` are left time to clear up. */
  async kill(): Promise<void> {
    const child = this.child;
    this.child = undefined;
    if (child?.kill(this.kind === "serve" ? "SIGKILL" : "SIGTERM")) await once(child, "exit");
  }

  async remove(): Promise<void> {
    await this.kill();
    await rm(this.dataDir, { recursive: true, force: true });
  }

  /** Calls a REST route under `/v1`, to set a scene: by default a POST if there is a body, and otherwise a GET. */
  async call<Reply>(route: string, body?: object, token?: string, method = body ? "POST" : "GET"): Promise<Reply> {
    const response = await fetch(`${this.url}/v1${route}`, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route} was refused: ${await response.text()}`);
    return (await response.json()) as Reply;
  }

  /** Makes a guest who has no browser. */
  async guest(): Promise<{ id: string; name: string; token: string }> {
    type Reply = { player: { id: string; name: string }; session: { accessToken: string } };
    const { player, session } = await this.call<Reply>("/guests", {});
    return { id: player.id, name: player.name, token: session.accessToken };
  }
}
