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

/** Evaluates code where the script's own variables are in scope. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as `eval`
export type Evaluate = (code: string) => any;

/** One call on the stack of an error. */
export interface Frame {
  getFunctionName(): string | null;
  getFileName(): string | null;
  getLineNumber(): number;
  getColumnNumber(): number;
}
