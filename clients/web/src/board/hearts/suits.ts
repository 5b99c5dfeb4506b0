/** Each outline fits a square of 10. They are drawn, since some phones show the suits' characters as emoji. */
export const SUITS = {
  C: {
    name: "clubs",
    outline:
      "M5 .3a2.3 2.3 0 0 1 1.9 3.6A2.3 2.3 0 1 1 5.5 7.2L6.4 9.8H3.6L4.5 7.2A2.3 2.3 0 1 1 3.1 3.9A2.3 2.3 0 0 1 5 .3z",
  },
  D: { name: "diamonds", outline: "M5 0L9 5L5 10L1 5z" },
  S: {
    name: "spades",
    outline: "M5 0C7 2.6 9.5 3.8 9.5 6A2.2 2.2 0 0 1 5.5 7.3L6.4 9.9H3.6L4.5 7.3A2.2 2.2 0 0 1 .5 6C.5 3.8 3 2.6 5 0z",
  },
  H: { name: "hearts", outline: "M5 9.7C3 7 .2 5.4 .2 3A2.5 2.5 0 0 1 5 2.1A2.5 2.5 0 0 1 9.8 3C9.8 5.4 7 7 5 9.7z" },
};

export type Suit = keyof typeof SUITS;
