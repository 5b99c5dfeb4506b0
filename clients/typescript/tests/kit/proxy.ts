import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";

/** A network between one client and the server, which a test can break. */
export class Proxy {
  connections = 0;
  #isDown = false;
  #toLose: string | undefined;
  readonly #sockets = new Set<Socket>();
  readonly #muted = new WeakSet<Socket>();
  readonly #listener;

  constructor(server: { port: number }) {
    this.#listener = createServer({ noDelay: true }, (near) => {
      this.connections++;
      if (this.#isDown) near.destroy();
      else this.#join(near, connect({ port: server.port, host: "127.0.0.1", noDelay: true }));
    });
  }

  async listen(): Promise<string> {
    await once(this.#listener.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#listener.address() as AddressInfo).port}`;
  }

  /** Cuts every connection, and turns new ones away. */
  down(): void {
    this.#isDown = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  up(): void {
    this.#isDown = false;
  }

  /** Cuts the connection in place of passing on the next reply that holds this text. */
  loseReply(text: string): void {
    this.#toLose = text;
  }

  /** Leaves the connections open, but passes nothing more on them. */
  mute(): void {
    for (const socket of this.#sockets) this.#muted.add(socket);
  }

  close(): void {
    this.down();
    this.#listener.close();
  }

  #join(near: Socket, far: Socket): void {
    for (const [from, to] of [[near, far] as const, [far, near] as const]) {
      this.#sockets.add(from);
      from.on("error", () => to.destroy());
      from.on("close", () => {
        this.#sockets.delete(from);
        to.destroy();
      });
      from.on("data", (bytes) => {
        if (from === far && this.#toLose && bytes.includes(this.#toLose)) {
          this.#toLose = undefined;
          near.destroy();
        } else if (!this.#muted.has(from)) to.write(bytes);
      });
    }
  }
}
