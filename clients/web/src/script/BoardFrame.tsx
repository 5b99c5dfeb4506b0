import "./script.css";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { errorSentence } from "../api/errors";
import { ErrorText } from "../ui/States";
import { type FromBoard, type ToBoard, type Update, withBridge } from "./bridge";

const MOST_HEIGHT = 10_000;

interface BoardFrameProps {
  /** Give the component a new `key` with a new board. */
  html: string;
  title: string;
  /** Without one, the board keeps the last. */
  update: Update | undefined;
  /** Moves for the viewer. A board has no way to name a seat. */
  onMove: (move: string) => Promise<void>;
  onError?: (message: string) => void;
  /** Takes the place of a board that tried to leave its frame. */
  fallback: ReactNode;
}

/** A game's own board, in a sandbox. It is heard only through a port that its frame was given. */
export function BoardFrame({ html, title, update, onMove, onError, fallback }: BoardFrameProps) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [board, setBoard] = useState<{ send: (message: ToBoard) => void }>();
  const [height, setHeight] = useState<number>();
  const [hasLeft, setHasLeft] = useState(false);

  const hear = useEffectEvent((message: FromBoard | null, send: (message: ToBoard) => void) => {
    if (message?.type === "ready") setBoard({ send });
    else if (message?.type === "left") setHasLeft(true);
    else if (message?.type === "height" && Number.isFinite(message.height)) setHeight(message.height);
    else if (message?.type === "error" && typeof message.message === "string") onError?.(message.message);
    else if (message?.type === "move" && typeof message.move === "string") {
      const { id } = message;
      onMove(message.move).then(
        () => send({ type: "answer", id }),
        (error: unknown) => send({ type: "answer", id, refusal: errorSentence(error) }),
      );
    }
  });

  useEffect(() => {
    const element = frame.current;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<FromBoard | null>) => hear(data, (it) => port1.postMessage(it));
    // A sandboxed page has no origin by which to address it.
    const open = () => element?.contentWindow?.postMessage(withBridge(html), "*", [port2]);
    element?.addEventListener("load", open, { once: true });
    return () => {
      element?.removeEventListener("load", open);
      port1.close();
    };
  }, [html]);

  // As text, so that a board is drawn again only when something has changed.
  const json = update && JSON.stringify(update);
  useEffect(() => {
    if (json) board?.send({ type: "update", json });
  }, [board, json]);

  if (hasLeft) {
    return (
      <div className="stack">
        <ErrorText error="This game's board tried to open another page, so it was closed." />
        {fallback}
      </div>
    );
  }
  return (
    <iframe
      ref={frame}
      className="board-frame"
      src="/frame.html"
      sandbox="allow-scripts allow-forms"
      title={title}
      style={{ height: height && Math.min(height, MOST_HEIGHT) }}
    />
  );
}
