import load, { describe, suggest } from "../../../wasm/generated/turnhall_wasm.js";
import type { Answered, Asked, Description, Question, Suggestion } from "./types";

/** Leaves room for the reply within a second. */
const THINKING_MS = 800;

const loaded = load();

function answer(question: Question): string {
  if ("describe" in question) {
    const { gameType, startPosition = "", moves } = question.describe;
    return describe(gameType, startPosition, [...moves]);
  }
  const { gameType, startPosition = "", moves, level, seed = Math.random() * 2 ** 32 } = question.suggest;
  return suggest(gameType, startPosition, [...moves], level, seed, THINKING_MS);
}

function reply({ id, question }: Asked): Answered {
  try {
    return { id, answer: JSON.parse(answer(question)) as Description | Suggestion };
  } catch (error) {
    // The referee refuses with a sentence. Anything else is a fault, after which the module cannot be trusted.
    if (typeof error !== "string") throw error;
    return { id, error };
  }
}

self.onmessage = ({ data }: MessageEvent<Asked>) => {
  loaded.then(() => self.postMessage(reply(data))).catch(reportError);
};
