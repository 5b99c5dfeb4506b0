import { classes } from "../../ui/classes";
import { type Suit, SUITS } from "./suits";

const RANKS: Partial<Record<string, string>> = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

/** "queen of spades". */
export function cardName(card: string): string {
  return `${RANKS[card.charAt(0)] ?? card.charAt(0)} of ${SUITS[card.charAt(1) as Suit].name}`;
}

export function Card({ card }: { card: string }) {
  const suit = card.charAt(1) as Suit;
  return (
    <svg
      className={classes("playing-card", "DH".includes(suit) && "red")}
      viewBox="0 0 40 56"
      role="img"
      aria-label={cardName(card)}
    >
      <rect x={0.5} y={0.5} width={39} height={55} rx={4} />
      <text x={4} y={18}>
        {card.charAt(0).replace("T", "10")}
      </text>
      <path d={SUITS[suit].outline} transform="translate(9 24) scale(2.6)" />
    </svg>
  );
}
