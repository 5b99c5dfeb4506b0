import type { JsonValue } from "@turnhall/sdk";

/** What a board is told of its game. */
export interface Update {
  view: JsonValue;
  seat: number | null;
  players: string[];
  movers: readonly number[];
  legalMoves: readonly string[];
  moves: { seat: number; move: string }[];
  result: { scores: number[]; reason: string; points: number[] } | null;
}

export type ToBoard = { type: "update"; json: string } | { type: "answer"; id: number; refusal?: string };

export type FromBoard =
  | { type: "ready" | "left" }
  | { type: "height"; height: number }
  | { type: "move"; id: number; move: string }
  | { type: "error"; message: string };

/** Defines `turnhall`. Its text is what runs in the board's frame, so it can use nothing from outside itself. */
function bridge() {
  const host = parent;
  const send = (message: FromBoard) => host.postMessage(message, "*");
  const listeners: ((update: Update) => void)[] = [];
  const waiting = new Map<number, (refusal?: string) => void>();
  let latest: string | undefined;
  let lastId = 0;

  function tell(listener: (update: Update) => void) {
    try {
      if (latest) listener(JSON.parse(latest) as Update);
    } catch (error) {
      reportError(error);
    }
  }

  let measured = { content: 0, frame: 0 };
  function measure() {
    const before = measured;
    measured = { content: Math.ceil(document.documentElement.getBoundingClientRect().height), frame: innerHeight };
    // A board that is sized by its frame, as with `100vh`, would grow without end.
    if (measured.content - before.content !== measured.frame - before.frame)
      send({ type: "height", height: measured.content });
  }

  addEventListener("message", ({ source, data }: MessageEvent<ToBoard>) => {
    if (source !== host) return;
    if (data.type === "answer") {
      waiting.get(data.id)?.(data.refusal);
      waiting.delete(data.id);
    } else {
      latest = data.json;
      [...listeners].forEach(tell);
      measure();
    }
  });
  addEventListener("error", ({ message, lineno }) => {
    send({ type: "error", message: `board.html:${lineno}: ${message}` });
  });
  // Even `href="#"` would count as leaving.
  addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("a[href]")) event.preventDefault();
  });
  // The board's own scripts come first, so that they are all there for the first update.
  addEventListener("DOMContentLoaded", () => {
    new ResizeObserver(measure).observe(document.documentElement);
    send({ type: "ready" });
  });

  const turnhall = {
    onUpdate(listener: (update: Update) => void) {
      listeners.push(listener);
      tell(listener);
    },
    move: (move: unknown) =>
      new Promise<void>((resolve, reject) => {
        if (typeof move !== "string") throw new TypeError("A move is a string.");
        waiting.set(++lastId, (refusal) => (refusal === undefined ? resolve() : reject(new Error(refusal))));
        send({ type: "move", id: lastId, move });
      }),
  };
  // No content security policy covers WebRTC.
  Object.assign(window, { turnhall, RTCPeerConnection: undefined, webkitRTCPeerConnection: undefined });
}

/** A board's page with the bridge before it, on its first line, so that errors have the author's line numbers. */
export function withBridge(html: string): string {
  const code = JSON.stringify(`(${bridge.toString()})()`).replaceAll("<", "\\u003c");
  return `<!doctype html><style>:where(html){scrollbar-width:none}</style><script>eval(${code})</script>${html}`;
}
