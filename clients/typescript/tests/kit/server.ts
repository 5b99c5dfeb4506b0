import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const BINARY = resolve(import.meta.dirname, "../../../..", process.env.TURNHALL_BIN ?? "target/debug/turnhall");

/** The real server, on a port of its own choosing and with data of its own. */
export class Server {
  port = 0;
  readonly #flags: string[];
  readonly #data = mkdtempSync(join(tmpdir(), "turnhall-sdk-"));
  #process: ChildProcess | undefined;

  constructor(...flags: string[]) {
    this.#flags = flags;
  }

  async start(): Promise<void> {
    const flags = ["--listen", "127.0.0.1:0", "--data-dir", this.#data, ...this.#flags];
    const server = (this.#process = spawn(BINARY, flags, { env: {} }));
    this.port = await new Promise((listening, failed) => {
      let log = "";
      server.stderr.on("data", (text) => (log += String(text)));
      server.stdout.on("data", (text) => {
        const port = /http:\/\/127\.0\.0\.1:(\d+)/.exec(String(text))?.[1];
        if (port) listening(Number(port));
      });
      server.on("error", (cause) => failed(new Error("Build the server, or name it in TURNHALL_BIN.", { cause })));
      server.on("exit", () => failed(new Error(`The server stopped:\n${log}`)));
    });
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    if (this.#process?.kill(signal)) await once(this.#process, "exit");
  }

  async remove(): Promise<void> {
    await this.stop("SIGKILL");
    rmSync(this.#data, { recursive: true });
  }
}
