import type { Game, GameView, Offer } from "@turnhall/sdk";

/** An offer that came to nothing. */
export interface ClosedOffer {
  offer: Offer;
  /** The seat that declined or withdrew it. Absent if it lapsed. */
  by: number | undefined;
}

/** The offer to tell the players about: one that has just come to nothing, until its maker moves or something else is offered. */
export function closedOfferAfter(
  told: ClosedOffer | undefined,
  before: Game,
  { game, event }: GameView,
): ClosedOffer | undefined {
  if (!event) return told;
  const { kind } = event;
  const offer = before.offers.find(({ id }) => !game.offers.some((it) => it.id === id));
  if (game.state !== before.state) return undefined;
  if (kind.case === "declined" || kind.case === "lapsed") return offer && { offer, by: kind.value.seat };
  if (kind.case !== "move") return kind.case === "credited" ? told : undefined;
  // A move is also a way to say no.
  if (offer) return { offer, by: kind.value.seat };
  return kind.value.seat === told?.offer.seat ? undefined : told;
}
