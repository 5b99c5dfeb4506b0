/** `null` is a spectator. The site counts players from 1, and a script its seats from 0. */
export const seatName = (seat: number | null) => (seat === null ? "Spectator" : `Player ${seat + 1}`);

/** Each seat and then a spectator, which is the order of a position's views. */
export const viewersOf = (seats: number) => [...Array(seats).keys(), null];
