import { type MouseEvent, type PointerEvent, type RefObject, useRef, useState } from "react";

/** A press that moves less than this is a click. */
const SLACK_PX = 4;

interface DragOptions {
  /** The element that follows the pointer. */
  ghost: RefObject<HTMLElement | null>;
  canDrag: (square: string) => boolean;
  onLift: (square: string) => void;
  /** `to` is absent when the piece is dropped off the board. */
  onDrop: (from: string, to: string | undefined) => void;
}

function squareUnder({ clientX, clientY }: PointerEvent): string | undefined {
  return document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-square]")?.dataset.square;
}

/** Dragging by mouse, pen or finger. The handlers go on the element around the squares. */
export function useDrag({ ghost, canDrag, onLift, onDrop }: DragOptions) {
  const press = useRef<{ square: string; x: number; y: number }>(undefined);
  const hasDragged = useRef(false);
  const [lifted, setLifted] = useState<string>();

  function release() {
    press.current = undefined;
    setLifted(undefined);
  }

  const handlers = {
    onPointerDown(event: PointerEvent) {
      const square = squareUnder(event);
      release();
      hasDragged.current = false;
      if (event.button === 0 && square && canDrag(square))
        press.current = { square, x: event.clientX, y: event.clientY };
    },
    onPointerMove(event: PointerEvent) {
      const start = press.current;
      if (!start || event.buttons !== 1) return;
      if (!hasDragged.current) {
        if (Math.hypot(event.clientX - start.x, event.clientY - start.y) < SLACK_PX) return;
        hasDragged.current = true;
        event.currentTarget.setPointerCapture(event.pointerId);
        setLifted(start.square);
        onLift(start.square);
      }
      const { left, top } = event.currentTarget.getBoundingClientRect();
      ghost.current?.style.setProperty("translate", `${event.clientX - left}px ${event.clientY - top}px`);
    },
    onPointerUp(event: PointerEvent) {
      if (press.current && hasDragged.current) onDrop(press.current.square, squareUnder(event));
      release();
    },
    onPointerCancel: release,
    // Some browsers end a drag with a click. One made by the keyboard has no `detail`.
    onClickCapture(event: MouseEvent) {
      if (hasDragged.current && event.detail > 0) event.stopPropagation();
    },
  };

  return { lifted, handlers };
}
