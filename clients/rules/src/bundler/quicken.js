/**
 * Lines of boardgame.io that run several times a turn, each with an equal one that takes QuickJS less time. Spreading
 * and destructuring are slow there. A version that lacks such a line is left as it is.
 *
 * @type {[slow: RegExp, quick: string][]}
 */
export const REWRITES = [
  [
    /(?<=const GetAPIs = \(\{ plugins \}\) => )Object\.entries\([^]*?\}, \{\}\)/,
    "{ const apis = {}; for (const name in plugins) apis[name] = plugins[name].api; return apis; }",
  ],
  [
    /return trigger\(\{\s*\.\.\.pluginAPIs,\s*G: state\.G,\s*ctx: state\.ctx,\s*\}\);/,
    "pluginAPIs.G = state.G; pluginAPIs.ctx = state.ctx; return trigger(pluginAPIs);",
  ],
  // Outside any phase there is none to end.
  [
    /return phaseConfig\.wrapped\.endIf\(state\);/,
    "return state.ctx.phase ? phaseConfig.wrapped.endIf(state) : undefined;",
  ],
  // Each of these steps is made for this one use.
  [
    /const \{ fn, arg, \.\.\.rest \} = events\[i\];([^]*?)state = fn\(state, \{\s*\.\.\.rest,\s*arg,\s*next,\s*\}\);/,
    "const step = events[i], fn = step.fn;$1step.next = next; state = fn(state, step);",
  ],
];

/** @type {(source: string) => string} */
export const quickened = (source) => REWRITES.reduce((text, [slow, quick]) => text.replace(slow, quick), source);
