// Turns whatever a script threw into a line number and a message for its author.

const MOST_FRAMES = 6;
const LONGEST_MESSAGE = 1000;
const OUTSIDE = "Keep whatever changes in `state`: nothing else lasts from one call to the next.";
const NO_HOST = "A script has only the language itself: no timers, network, files or modules.";

/** @type {[RegExp, string][]} */
const CURES = [
  [/^InternalError: interrupted/, "It ran for over half a second. Look for a loop that never ends."],
  [
    /^InternalError: (out of memory|string too long)|^null$/,
    "It may have run out of its 64 MB. Look for something that grows without end.",
  ],
  [/^RangeError: (Maximum call stack|stack overflow)/, "Look for a function that calls itself without end."],
  [/could not load module/, "A script is one file. `turnhall-rules bundle` makes one from several."],
  [/^ReferenceError: (module|exports) is not/, "Write `export default { … }`."],
  [/^ReferenceError: (require|process|window|document|fetch|Intl|crypto|set(Timeout|Interval)) is not/, NO_HOST],
  [
    /^TypeError: not a function/,
    "Check its name. `players` is a number, and `random` has only `below(n)`, `die(sides)` and `shuffle(array)`.",
  ],
  [/^ReferenceError: random is not/, "Take it from the argument: `setup({ random })` or `play(state, { random })`."],
  [
    /^TypeError: .*(is not extensible|is read-only)/,
    `Constants, globals and the game itself cannot change. ${OUTSIDE}`,
  ],
  [
    /^SyntaxError: (?!.*JSON)/,
    "Look for a missing comma or bracket just before it. The file must be plain JavaScript.",
  ],
];

/** A broken promise of the rules, which no line of theirs threw. */
export class Fault {
  /** @param {string} message */
  constructor(message) {
    this.message = message;
  }
}

/**
 * @param {any} thrown
 * @param {string} file
 * @param {string} running The script's function that was called last.
 * @param {boolean} isFreeForm Whether `play` is given moves that nothing has checked.
 * @returns {[number | undefined, string]}
 */
export function explain(thrown, file, running, isFreeForm) {
  if (thrown instanceof Fault) return [undefined, thrown.message];
  const isError = thrown instanceof Error;
  const text = (isError || Object(thrown) !== thrown ? String(thrown) : JSON.stringify(thrown)).slice(
    0,
    LONGEST_MESSAGE,
  );
  const cure = CURES.find(([pattern]) => pattern.test(text))?.[1];
  const advice =
    cure ??
    (running === "play" && isFreeForm && !text.includes("cannot be used")
      ? 'If the move is illegal, call `refuse("why")`.'
      : "");
  const frames = (isError ? String(thrown.stack) : "").split("\n").filter((frame) => frame.includes(`${file}:`));
  const line = /:(\d+)(:\d+)?\)?$/.exec(frames[0] ?? "")?.[1];
  const message = `${running ? `in \`${running}\`: ` : ""}${text.replace(/\.?$/, ".")} ${advice}`.trim();
  return [
    line ? Number(line) : undefined,
    [message, ...(frames.length > 1 ? frames.slice(0, MOST_FRAMES) : [])].join("\n"),
  ];
}
