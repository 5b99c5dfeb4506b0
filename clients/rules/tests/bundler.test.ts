import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

import { expect, onTestFinished, test } from "vitest";

import { REWRITES } from "../src/bundler/quicken.js";
import { require } from "./kit/forms.js";
import { CLI, game, project } from "./kit/project.js";

const LIBRARIES = { lodash: "lodash", redux: "redux" };

/** A game that runs `atLoad`, and whose set-up runs `inSetup`. */
const using = (atLoad: string, inSetup = "") => ({
  "high-card.ts": game("high-card.ts"),
  "main.js": `import game from "./high-card.ts";
    ${atLoad};
    export default { ...game, setup(start) { ${inSetup}; return game.setup(start); } };`,
});

test("TypeScript and imports become one readable module", async () => {
  const { bundle, read } = project(using(""));
  await bundle("main.js", "--out", "out/game.js");
  expect(read("out/game.js")).toMatch(/^\/\/ high-card\.ts\nvar game = \{\n {2}name: "high-card",$/m);
  expect(read("out/game.js")).not.toMatch(/\bimport\b|interface/);
});

test("each rewrite of boardgame.io has exactly one line to act on", () => {
  const folder = join(dirname(require.resolve("boardgame.io/package.json")), "dist/esm");
  const files = readdirSync(folder).filter((name) => /^(reducer|turn-order)-/.test(name));
  const source = files.map((name) => readFileSync(join(folder, name), "utf8")).join("");
  for (const [slow] of REWRITES) expect(source.match(new RegExp(slow, "g")), slow.source).toHaveLength(1);
});

test("redux and lodash load and work on the server", async () => {
  const imports = `import _ from "lodash"; import flow from "lodash/flow"; import { createStore } from "redux";
    if (process.env.DEBUG) throw new Error("There is no environment.")`;
  const uses = `if (flow(_.partial(_.add, 1), String)(createStore(() => 2).getState()) !== "3") throw new Error("Wrong.")`;
  const { bundle, check } = project(using(imports, uses), LIBRARIES);
  await bundle("main.js");
  await expect(check()).resolves.toBeDefined();
});

test.each([
  ["Math.random at load", "Math.random()", "", /Math\.random/],
  ["the clock in a call", "", "Date.now()", /clock/],
  ["lodash's shuffle at load", 'import _ from "lodash"; _.shuffle([1, 2])', "", /Math\.random/],
  ["lodash's shuffle in a call", 'import shuffle from "lodash/shuffle"', "shuffle([1, 2])", /Math\.random/],
  ["lodash's now", 'import _ from "lodash"', "_.now()", /clock/],
  ["a library that seeds itself as it loads", 'import { roll } from "dice"', "roll()", /Math\.random/],
])("%s stays an error", async (_, atLoad, inSetup, message) => {
  const dice = "let seed = Math.random(); export const roll = () => (seed = (seed * 997) % 1);";
  const { bundle, check } = project({ ...using(atLoad, inSetup), "node_modules/dice/index.js": dice }, LIBRARIES);
  await bundle("main.js");
  await expect(check()).rejects.toThrow(message);
});

const ADAPTED = 'import { fromBoardgameIO } from "@turnhall/rules"; export default fromBoardgameIO({}, {});';

test.each([
  ["a syntax error", { "main.ts": "export default {" }, "main.ts:1:16"],
  ["no default export", { "main.ts": "export const game = {};" }, "The entry has no game."],
  ["a module of Node's", { "main.ts": 'export { default } from "node:fs";' }, 'Could not resolve "node:fs"'],
  ["no boardgame.io", { "main.ts": ADAPTED }, '"boardgame.io" is not installed'],
  [
    "an older boardgame.io",
    { "main.ts": ADAPTED, "node_modules/boardgame.io/package.json": '{"version": "0.39.16"}' },
    "0.49.2 to 0.50, and 0.39.16 is installed",
  ],
])("%s is reported, and nothing is written", async (_, files, message) => {
  const { bundle, folder } = project(files);
  await expect(bundle("main.ts")).rejects.toThrow(message);
  expect(existsSync(join(folder, "rules.js"))).toBe(false);
});

test("the types need no boardgame.io", async () => {
  const { bundle, read } = project({ "main.ts": 'import "@turnhall/rules"; export default {};' });
  await bundle("main.ts");
  expect(read("rules.js")).not.toContain("boardgame");
});

test("a file that someone wrote is never replaced", async () => {
  const { bundle, read } = project({ "main.ts": "export default {};", "rules.js": "// Mine." });
  await expect(bundle("main.ts")).rejects.toThrow("is not an earlier bundle");
  expect(read("rules.js")).toBe("// Mine.");
});

test("a wrong command line gets the usage", async () => {
  const { bundle } = project({});
  for (const args of [[], ["main.ts", "--minify"]]) await expect(bundle(...args)).rejects.toThrow("usage:");
});

test("--watch follows an imported file, and outlives an error", async () => {
  const files = { "main.ts": 'export { default } from "./part.js";', "part.ts": "export default 111;" };
  const { folder, read, write } = project(files);
  const watcher = spawn(process.execPath, [CLI, "bundle", "main.ts", "--watch"], { cwd: folder });
  onTestFinished(() => void watcher.kill());
  const [written, errors] = [watcher.stdout, watcher.stderr].map((text) =>
    createInterface(text)[Symbol.asyncIterator](),
  );
  await written?.next();
  write("part.ts", "export default {");
  expect((await errors?.next())?.value).toContain("ERROR");
  expect(read("rules.js")).toContain("111");
  write("part.ts", "export default 222;");
  while (!read("rules.js").includes("222")) await written?.next();
});
