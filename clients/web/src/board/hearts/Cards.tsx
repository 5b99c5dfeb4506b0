import { useEffect, useEffectEvent, useState } from "react";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { Card, cardName } from "./Card";
import { type Deal, PASS, sideAfter } from "./deal";

export interface CardsProps {
  deal: Deal;
  /** Absent unless the user may move now. */
  legalMoves: readonly string[] | undefined;
  /** A card that has been sent, and that the referee has yet to confirm. */
  pending: string | undefined;
  isRefused: boolean;
  onMove: (card: string) => void;
}

/** The user's hand. A card is played by a tap. Those to pass are chosen first, and then sent one after another. */
export function Cards({ deal, legalMoves, pending, isRefused, onMove }: CardsProps) {
  const [picked, setPicked] = useState<string[]>([]);
  const [isSending, setSending] = useState(false);
  const isPass = deal.tricks.length === 0;
  const chosen = isPass ? picked.filter((card) => deal.hand.includes(card)) : [];
  const owed = PASS - deal.passed.length;

  if (isRefused && isSending) setSending(false);
  const next = isSending && legalMoves ? chosen[0] : undefined;
  const send = useEffectEvent(onMove);
  useEffect(() => {
    if (next) send(next);
  }, [next]);

  function press(card: string) {
    if (!isPass) onMove(card);
    else if (chosen.includes(card)) setPicked(chosen.filter((it) => it !== card));
    else setPicked([...chosen, card].slice(-owed));
  }

  function pass() {
    setSending(true);
    onMove(chosen[0] ?? "");
  }

  const isNew = (card: string) => deal.tricks.length === 1 && deal.received.includes(card);
  return (
    <>
      {isPass && owed > 0 && (
        <Button variant="primary" className="pass" busy={chosen.length < owed || !legalMoves} onClick={pass}>
          {chosen.length < owed ? `Choose ${owed} to pass` : `Pass to ${sideAfter(deal.seat ?? 0, 1)}`}
        </Button>
      )}
      <div className="hand" role="group" aria-label="Your cards">
        {deal.hand.map((card) => {
          const isOpen = (legalMoves?.includes(card) ?? false) && !(isPass && isSending);
          return (
            <button
              key={card}
              type="button"
              className={classes(
                legalMoves && !isOpen && "barred",
                isNew(card) && "received",
                !isPass && card === pending && "gone",
              )}
              aria-label={cardName(card) + (isNew(card) ? ", just received" : "")}
              aria-pressed={isPass ? chosen.includes(card) : undefined}
              aria-disabled={!isOpen}
              onClick={() => isOpen && press(card)}
            >
              <Card card={card} />
            </button>
          );
        })}
      </div>
    </>
  );
}
