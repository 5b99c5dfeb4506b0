import { readFile } from "node:fs/promises";

/**
 * Uses of chance and the clock that no game can observe, each with what takes its place. Any other stays an error on the
 * server. A fixed value for all that runs while libraries load would be shorter, but one that seeds a generator then
 * would deal the same cards in every game.
 */
const USES = [
  // Makes the names of its private actions hard to guess.
  { library: /^redux$/, use: /Math\.random\(\)(?=\.toString\(36\))/g, by: "0.123456789" },
  // Stops labelling functions when it is asked to very often. Now it never stops.
  { library: /^lodash([.-].+)?$/, use: /(?<=var stamp = )nativeNow\(\)/g, by: "lastCalled + HOT_SPAN" },
  // Keeps the keys of its symbols apart from those of another copy.
  { library: /^core-js(-pure)?$/, use: /(?<=var (postfix|px) = )Math\.random\(\)/g, by: "0.123456789" },
];

/** @type {import("esbuild").Plugin} */
export const harmlessUses = {
  name: "harmless-uses",
  setup(build) {
    build.onLoad({ filter: /node_modules.*\.[cm]?js$/ }, async ({ path }) => {
      const folders = path.split(/[\\/]/);
      const name = folders[folders.lastIndexOf("node_modules") + 1] ?? "";
      const known = USES.find(({ library }) => library.test(name));
      return known && { contents: (await readFile(path, "utf8")).replace(known.use, known.by) };
    });
  },
};
