// Reads what a script says of itself.

import { write } from "./json.js";

const REQUIRED = {
  setup: "setup: ({ players, options, random }) => state",
  movers: "movers: (state) => [seat]",
  play: "play(state, { seat, move, random, refuse }) { … }",
  outcome: "outcome: (state) => null",
};
const OPTIONAL = ["legalMoves", "view", "viewMove", "sample", "timeoutMove"];
const MOST_SEATS = 32;
const LONGEST_TITLE = 100;

/** The manifest, and the definition's keys. @param {any} game @param {(message: string) => never} fail */
export function describe(game, fail) {
  if (typeof game !== "object" || game === null || game instanceof Promise) {
    fail("The file exports no game. Write `export default { name, players, setup, movers, play, outcome }`.");
  }
  const { name, title = name, players, options } = game;
  if (typeof name !== "string") fail('The game has no name. Add one such as `name: "high-card"`.');
  if (typeof title !== "string" || title.length > LONGEST_TITLE || !title.trim() || /\p{Cc}/u.test(title)) {
    fail(`\`title\` must be one line of 1 to ${LONGEST_TITLE} characters.`);
  }
  const { min, max } = players ?? {};
  if (!(Number.isInteger(min) && Number.isInteger(max) && 2 <= min && min <= max && max <= MOST_SEATS)) {
    fail(`\`players\` must be a range within 2 to ${MOST_SEATS}, such as \`players: { min: 2, max: 4 }\`.`);
  }
  for (const [key, example] of Object.entries(REQUIRED)) {
    if (typeof game[key] !== "function") fail(`The game has no function \`${key}\`. Add \`${example}\`.`);
  }
  for (const key of OPTIONAL) {
    if (game[key] !== undefined && typeof game[key] !== "function") fail(`\`${key}\` must be a function, or left out.`);
  }
  if (game.viewMove && !game.view) fail("A game without `view` is open, so `viewMove` would hide nothing. Add `view`.");
  if (options !== undefined && options?.type !== "object") {
    fail('`options` must be a JSON Schema such as `{ type: "object", properties: { … } }`.');
  }
  const manifest = {
    name,
    title,
    minSeats: min,
    maxSeats: max,
    hasSecrets: Boolean(game.view),
    freeFormMoves: !game.legalMoves,
    optionsSchema: options,
  };
  const lacking = [...OPTIONAL, "options"].filter((key) => !(key in game));
  const unknown = Object.keys(game).filter(
    (key) => !(key in REQUIRED || OPTIONAL.includes(key) || typeof game[key] === "string"),
  );
  return write([manifest, lacking, unknown], "options", (message) => fail(`The script ${message}`));
}
