import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Delivery {
  body: string;
  headers: Record<string, string>;
}

/** A webhook's receiver on loopback. `handle` gives the status that it answers with. */
export async function receiver(handle: (delivery: Delivery) => number | Promise<number> = () => 200) {
  const accepted: Delivery[] = [];
  const changes = new EventEmitter();
  const server = createServer((request, response) => {
    const signed = Object.entries(request.headers).filter(([name]) => name.startsWith("webhook-"));
    void text(request).then(async (body) => {
      const delivery = { body, headers: Object.fromEntries(signed) as Delivery["headers"] };
      const status = await handle(delivery);
      response.writeHead(status).end();
      if (status === 200) changes.emit("accepted", accepted.push(delivery));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  /** Waits until so many deliveries that hold all of these texts have been accepted, and gives the last. */
  async function acceptance(count: number, ...texts: string[]): Promise<Delivery> {
    for (;;) {
      const delivery = accepted.filter(({ body }) => texts.every((it) => body.includes(it)))[count - 1];
      if (delivery) return delivery;
      await once(changes, "accepted");
    }
  }

  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, acceptance };
}
