/** What the server gives the harness. */
export interface Host {
  below(bound: number): number;
  /** How many numbers this call has drawn. */
  draws(): number;
  /** Whether a playout has had its share of a search. */
  isLongCall(): boolean;
  isListening(): boolean;
  print(line: string): void;
}
