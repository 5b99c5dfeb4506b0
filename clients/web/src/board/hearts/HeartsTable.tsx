import "./hearts.css";
import { useEffect, useState } from "react";
import { classes } from "../../ui/classes";
import { Card } from "./Card";
import { Cards, type CardsProps } from "./Cards";
import { cardOf, type Deal, SIDES, type Trick } from "./deal";

/** Clockwise from the user. */
const PLACES = ["near", "left", "far", "right"];
const LINGER_MS = 1000;
const HAND = 13;

/** The trick on the table. One that has just been taken stays for a moment, since a bot leads the next at once. */
function useShownTrick({ tricks }: Deal, isHurried: boolean): Trick | undefined {
  const taken = tricks.filter(({ winner }) => winner !== undefined).length;
  const [cleared, setCleared] = useState(taken);
  useEffect(() => {
    const timer = setTimeout(() => setCleared(taken), LINGER_MS);
    return () => clearTimeout(timer);
  }, [taken]);
  const lingers = taken === cleared + 1 && !isHurried;
  return (lingers ? undefined : tricks[taken]) ?? tricks[taken - 1];
}

export function HeartsTable({ movers, ...cards }: CardsProps & { movers: readonly number[] }) {
  const { deal, pending } = cards;
  const trick = useShownTrick(deal, pending !== undefined);
  const last = deal.tricks.findLast(({ winner }) => winner !== undefined);
  const isPass = deal.tricks.length === 0;

  function place(name: string, steps: number) {
    const seat = ((deal.seat ?? 0) + steps) % SIDES.length;
    const card = trick && (cardOf(trick, seat) ?? (seat === deal.seat ? pending : undefined));
    const points = deal.points[seat] ?? 0;
    const note = isPass
      ? `${HAND - (deal.handSizes[seat] ?? 0)} passed`
      : `${points} ${points === 1 ? "point" : "points"}`;
    return (
      <div
        key={name}
        className={classes("place", name, movers.includes(seat) && "to-move", trick?.winner === seat && "taker")}
      >
        <p>
          <strong>{SIDES[seat]}</strong> <span>{note}</span>
        </p>
        <div className="spot">{card && <Card key={card} card={card} />}</div>
      </div>
    );
  }

  return (
    <div className="hearts" role="group" aria-label="Board">
      <div className="felt" role="group" aria-label="Trick">
        {PLACES.map(place)}
        {last && last !== trick && (
          <div className="last-trick" role="group" aria-label="Last trick">
            {last.cards.map((card) => (
              <Card key={card} card={card} />
            ))}
            <p>{SIDES[last.winner ?? 0]} took it</p>
          </div>
        )}
      </div>
      {deal.seat !== null && <Cards key={deal.seat} {...cards} />}
    </div>
  );
}
