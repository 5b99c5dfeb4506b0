const STEPS = [10, 20, 50, 100, 200, 500];
const MOST_GAPS = 5;

export interface RatingScale {
  /** Round ratings, lowest first, that take in every value. */
  ticks: number[];
  /** How far down the chart a rating lies, from 0 to 100. */
  depth: (rating: number) => number;
}

export function ratingScale(ratings: number[]): RatingScale {
  const [least, most] = [Math.min(...ratings), Math.max(...ratings)];
  const step = STEPS.find((it) => Math.ceil(most / it) - Math.floor(least / it) <= MOST_GAPS) ?? 1000;
  // A level line runs through the middle.
  const margin = least === most ? 1 : 0;
  const [low, high] = [Math.floor(least / step) - margin, Math.ceil(most / step) + margin];
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, index) => (low + index) * step),
    depth: (rating) => (100 * (high - rating / step)) / (high - low),
  };
}
