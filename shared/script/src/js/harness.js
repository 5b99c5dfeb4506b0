// Calls a script's functions for the server, and holds their results to the contract.

import { describe } from "./definition.js";
import { freezeGlobals, prepareGlobals, printed } from "./globals.js";
import { createGuard } from "./guard.js";
import { write } from "./json.js";
import { explain, Fault } from "./problems.js";

const { parse, stringify } = JSON;
const { isArray } = Array;
const HIDDEN = "?";
const LONGEST_REFUSAL = 500;

/** @param {import("./types.js").Host} host @param {string} file @param {boolean} isGuarded */
export default function harness(host, file, isGuarded) {
  prepareGlobals(host);
  const guard = isGuarded ? createGuard() : undefined;
  /** @type {import("./types.js").Evaluate} */
  let evaluateInModule;
  /** @type {any} */
  let game;
  /** The script's function that was called last, which a fault is blamed on. */
  let running = "";
  /** @type {string | undefined} */
  let refusal;
  /** The state that a bot's search is playing on. @type {unknown} */
  let sampled;

  /** @param {string} message @returns {never} */
  const fail = (message) => {
    throw new Fault(running ? `\`${running}\` ${message}` : message);
  };
  /** @param {string} name @param {unknown} [first] @param {unknown} [second] @param {unknown} [third] */
  const call = (name, first, second, third) => {
    running = name;
    const result = game[name](first, second, third);
    if (result instanceof Promise) fail("returned a promise. The rules cannot wait: remove `async` and `await`.");
    return result;
  };
  /** @param {unknown} value @param {string} wanted @returns {never} */
  const wrong = (value, wanted) => fail(`returned ${printed(value, true).slice(0, 200)}. It must return ${wanted}.`);

  /** @param {number} bound */
  const below = (bound) => {
    if (Number.isSafeInteger(bound) && bound >= 1 && bound < 2 ** 32) return host.below(bound);
    throw new RangeError(`\`random\` needs a whole number from 1 to 2 ** 32 - 1, and was given ${bound}`);
  };
  const random = Object.freeze({
    below,
    /** @param {number} sides */
    die: (sides) => below(sides) + 1,
    /** @param {unknown[]} items */
    shuffle(items) {
      const shuffled = [...items];
      for (let last = shuffled.length - 1; last > 0; last--) {
        const other = host.below(last + 1);
        const item = shuffled[last];
        shuffled[last] = shuffled[other];
        shuffled[other] = item;
      }
      return shuffled;
    },
  });
  /** @param {unknown} why */
  const refuse = (why) => {
    // Noted apart, so that it holds even if the script catches what is thrown.
    refusal ??= String(why || "that cannot be played here")
      .slice(0, LONGEST_REFUSAL)
      .toWellFormed();
    throw new Fault(`\`play\` refused a move that \`legalMoves\` lists: ${refusal}`);
  };

  /** @param {unknown} state */
  const writeState = (state) => {
    if (typeof state !== "object" || state === null) wrong(state, "the state, as an object");
    return write(state, "state", fail);
  };
  /** @param {unknown[]} moves */
  const areMoves = (moves) => {
    // A callback for each move would cost more than most scripts take to list them.
    for (let at = 0, { length } = moves; at < length; at++) {
      const move = moves[at];
      if (typeof move !== "string" || move === "" || move === HIDDEN || move !== move.trim()) return false;
    }
    return moves.length > 0;
  };

  /** @param {unknown} state @param {number} seats */
  const outcomeOf = (state, seats) => {
    const outcome = call("outcome", state);
    if (outcome === null || outcome === undefined) return null;
    const { scores, reason, points } = outcome;
    /** @param {any} list */
    const isForEachSeat = (list) => isArray(list) && list.length === seats && [...list].every(Number.isFinite);
    const areScores = isForEachSeat(scores) && Math.min(...scores) >= 0 && Math.max(...scores) <= 1;
    if (!areScores)
      wrong(outcome, `null, or \`{ scores, reason }\` with a score from 0 to 1 for each of the ${seats} seats`);
    if (typeof reason !== "string" || !/^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/.test(reason)) {
      wrong(outcome, 'a short `reason` in kebab-case, such as "last-card"');
    }
    if (points !== undefined && !isForEachSeat(points)) wrong(outcome, "`points` with a number for each seat, or none");
    return { scores, reason, points };
  };

  /** @param {unknown} state @param {number} seats @returns {number[]} */
  const moversOf = (state, seats) => {
    const movers = call("movers", state);
    let areSeats = isArray(movers) && movers.length > 0;
    for (let at = 0; areSeats && at < movers.length; at++)
      areSeats = movers[at] === movers[at] >>> 0 && movers[at] < seats;
    if (!areSeats) wrong(movers, `an array of seats from 0 to ${seats - 1}, not empty until \`outcome\` has a result`);
    return movers.length === 1 ? movers : [...new Set(movers)].sort((one, other) => one - other);
  };

  /** @param {unknown} state @param {number} seat */
  const mover = (state, seat) => {
    let legalMoves, timeoutMove;
    if (game.legalMoves) {
      legalMoves = call("legalMoves", state, seat);
      if (!isArray(legalMoves) || !areMoves(legalMoves)) {
        wrong(legalMoves, `at least one move for seat ${seat}, which is a mover: strings with no space at either end`);
      }
      // The script may hand out one array again and again.
      legalMoves = legalMoves.slice();
    }
    if (game.timeoutMove) {
      timeoutMove = call("timeoutMove", state, seat) ?? undefined;
      if (timeoutMove !== undefined && !areMoves([timeoutMove])) wrong(timeoutMove, "a move, or null for a forfeit");
    }
    return { seat, legalMoves, timeoutMove };
  };

  /** @param {unknown} state @param {number} seat @param {string} move @param {number | null} viewer */
  const seenAs = (state, seat, move, viewer) => {
    if (viewer === seat || !game.view) return move;
    const seen = (game.viewMove && call("viewMove", state, { seat, move }, viewer)) ?? HIDDEN;
    return typeof seen === "string" && seen !== ""
      ? seen.toWellFormed()
      : wrong(seen, 'a string, which is "?" to hide the move');
  };

  /**
   * What `play` returns is ignored, which would be wrong for the ways of other frameworks.
   * @param {any} returned @param {object} state @param {boolean} isUnchanged
   */
  const checkReturned = (returned, state, isUnchanged) => {
    if (returned === "INVALID_MOVE" || (returned === false && isUnchanged))
      wrong(returned, 'nothing, and call `refuse("why")`');
    if (
      typeof returned === "object" &&
      returned !== null &&
      (isUnchanged || Object.keys(state).every((key) => key in returned))
    ) {
      fail("returned a new state, which is ignored. Change `state` in place.");
    }
  };

  /** @template T @param {number} seats @param {(viewer: number | null) => T} see */
  const forEachViewer = (seats, see) => {
    const seen = [];
    for (let seat = 0; seat < seats; seat++) seen.push(see(seat));
    seen.push(see(null));
    return seen;
  };

  /** @param {number} seat @param {string} move */
  const playSampled = (seat, move) => {
    call("play", sampled, { seat, move, random, refuse });
    // As between real moves, or a constant that was put in the state would be changed with it.
    sampled = parse(stringify(sampled));
  };

  /** The observer moves first whenever it can. @param {number} observer @returns {[number, string[]] | undefined} */
  const choice = (observer) => {
    const movers = call("movers", sampled);
    const seat = movers.includes(observer) ? observer : movers[0];
    const moves = seat === undefined ? [] : call("legalMoves", sampled, seat);
    return moves.length > 0 ? [seat, moves] : undefined;
  };

  return {
    /** @param {any} module */
    load(module) {
      game = module.default;
      evaluateInModule = module.turnhallEvaluate;
      const description = describe(game, fail);
      Object.freeze(game);
      freezeGlobals();
      return description;
    },

    /** @param {string[]} words */
    watchVariables: (words) => guard?.watch(evaluateInModule, words, game),
    freezeSome: guard?.freezeSome,
    isGuardBroken: guard?.isBroken,

    /** @param {number} players @param {string} options */
    setUp: (players, options) => writeState(call("setup", { players, options: parse(options), random })),

    /**
     * The state after, and how each viewer saw the move. Or null, and why the move was refused.
     * @param {number} seats @param {string} before @param {number} seat @param {string} move
     */
    play(seats, before, seat, move) {
      const state = parse(before);
      let returned;
      refusal = undefined;
      try {
        returned = call("play", state, { seat, move, random, refuse });
      } catch (thrown) {
        if (refusal === undefined) throw thrown;
      }
      if (refusal !== undefined) return [null, [refusal]];
      const after = writeState(state);
      if (returned !== undefined && returned !== state) checkReturned(returned, state, after === before);
      if (!game.view) return [after, []];
      return [
        after,
        forEachViewer(seats, (viewer) => seenAs(game.viewMove && viewer !== seat && parse(before), seat, move, viewer)),
      ];
    },

    /** The outcome and the movers, and the views. @param {number} seats @param {string} json */
    evaluate(seats, json) {
      const state = parse(json);
      const outcome = outcomeOf(state, seats);
      const facts = stringify([outcome, outcome ? [] : moversOf(state, seats).map((seat) => mover(state, seat))]);
      // Each gets a copy, since a view is often made by deleting from the state.
      const view = (/** @type {number | null} */ viewer) => write(call("view", parse(json), viewer), "view", fail);
      return [facts, game.view ? forEachViewer(seats, view) : []];
    },

    /** Says whether the script can. @param {string} view @param {number} seat */
    sample(view, seat) {
      if (game.view && !game.sample) return false;
      // A copy, since it may hold the script's constants.
      sampled = parse(game.view ? writeState(call("sample", parse(view), seat, random)) : view);
      return true;
    },

    sampledState: () => writeState(sampled),

    /** @param {number} observer */
    sampledChoice: (observer) => (call("outcome", sampled) ? undefined : choice(observer)),

    /** What a spectator saw of the move, and of any chance that it drew. @param {number} seat @param {string} move */
    playSampled(seat, move) {
      const seen = seenAs(sampled, seat, move, null);
      const draws = host.draws();
      playSampled(seat, move);
      if (host.draws() === draws) return seen;
      return seen + stringify(game.view ? call("view", parse(stringify(sampled)), null) : sampled);
    },

    /** @param {number} observer @param {number} mostMoves */
    playOut(observer, mostMoves) {
      for (let played = 0; played < mostMoves && (played % 8 < 7 || !host.isLongCall()); played++) {
        const outcome = call("outcome", sampled);
        if (outcome) return outcome.scores;
        const [seat = 0, moves] = choice(observer) ?? [];
        if (!moves) return;
        playSampled(seat, moves[host.below(moves.length)] ?? "");
      }
    },

    /** @param {unknown} thrown */
    explain(thrown) {
      sampled = undefined;
      const [line, message] = explain(thrown, file, running, !game?.legalMoves);
      return [line, message.toWellFormed()];
    },

    /** Where a function begins: by default, the one that was called last. @param {string} name */
    lineOf: (name) => game?.[name || running]?.lineNumber,
  };
}
