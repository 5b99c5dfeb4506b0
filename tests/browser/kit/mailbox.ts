import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { expect } from "@playwright/test";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";

/** A real SMTP server, which keeps what it is sent. */
export class Mailbox {
  /** The texts that no test has read yet. */
  readonly unread: { to: string; text: string }[] = [];

  private readonly smtp = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onData: (stream, { envelope }, done) => {
      buffer(stream)
        .then((raw) => PostalMime.parse(raw))
        .then(({ text = "" }) => {
          for (const { address } of envelope.rcptTo) this.unread.push({ to: address, text });
          done();
        }, done);
    },
  });

  static async open(): Promise<Mailbox> {
    const mailbox = new Mailbox();
    // A server that is killed resets its connections.
    mailbox.smtp.on("error", () => undefined);
    await once(mailbox.smtp.listen(0, "127.0.0.1"), "listening");
    return mailbox;
  }

  get url(): string {
    return `smtp://127.0.0.1:${(this.smtp.server.address() as AddressInfo).port}`;
  }

  /** Waits for the next mail to an address, and gives the link in it. */
  async linkFor(address: string): Promise<string> {
    const place = () => this.unread.findIndex(({ to }) => to === address);
    await expect.poll(place, `a mail to ${address}`).not.toBe(-1);
    const [mail] = this.unread.splice(place(), 1);
    return /^http\S+#\S+/m.exec(mail?.text ?? "")?.[0] ?? "";
  }

  close(): Promise<void> {
    return new Promise((closed) => this.smtp.close(closed));
  }
}
