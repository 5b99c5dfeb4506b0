import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** The network between the browsers and the site, which a test can break in the same way for any browser. */
export class Network {
  private state: "up" | "down" | "holding" | "bad gateway" = "up";
  private readonly links = new Set<{ near: Socket; far: Socket }>();
  private readonly listener;

  private site: URL | undefined;

  private constructor() {
    this.listener = createServer({ noDelay: true }, (near) => {
      near.on("error", () => near.destroy());
      const { site } = this;
      if (!site || this.state === "down") near.destroy();
      else if (this.state === "bad gateway") near.once("data", () => near.end(BAD_GATEWAY));
      else this.join(near, connect({ host: site.hostname, port: Number(site.port), noDelay: true }));
    });
  }

  /** It has its address before it leads anywhere, so that a server can be told where browsers find it. */
  static async open(): Promise<Network> {
    const network = new Network();
    await once(network.listener.listen(0, "127.0.0.1"), "listening");
    return network;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  leadTo(url: string): void {
    this.site = new URL(url);
  }

  /** Cuts every connection. New ones are turned away, or with `bad gateway` answered as a proxy would. */
  cut(state: "down" | "bad gateway" = "down"): void {
    this.state = state;
    for (const { near } of this.links) near.destroy();
  }

  /** Lets requests through, and keeps back all that the site sends. */
  holdReplies(): void {
    this.state = "holding";
    for (const { far } of this.links) far.pause();
  }

  mend(): void {
    this.state = "up";
    for (const { far } of this.links) far.resume();
  }

  close(): void {
    this.cut();
    this.listener.close();
  }

  private join(near: Socket, far: Socket): void {
    const link = { near, far };
    this.links.add(link);
    near.on("data", (bytes) => far.write(bytes));
    far.on("data", (bytes) => near.write(bytes));
    if (this.state === "holding") far.pause();
    far.on("error", () => near.destroy());
    far.on("close", () => near.end());
    near.on("close", () => {
      this.links.delete(link);
      far.resume().end();
    });
  }
}

const BAD_GATEWAY = "HTTP/1.1 502 Bad Gateway\r\ncontent-length: 11\r\nconnection: close\r\n\r\nBad Gateway";
