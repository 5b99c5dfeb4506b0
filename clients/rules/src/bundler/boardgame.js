import { readFile } from "node:fs/promises";

import { quickened } from "./quicken.js";

/**
 * Gives the adapter the boardgame.io that is installed for the entry, wherever this package is, and in its ES modules,
 * which the game imports too.
 *
 * @type {(resolveDir: string) => import("esbuild").Plugin}
 */
export const authorsBoardgame = (resolveDir) => ({
  name: "boardgame.io",
  setup(build) {
    build.onResolve({ filter: /^boardgame\.io\/dist\/cjs\/internal\.js$/ }, async ({ kind }) => {
      const manifest = await build.resolve("boardgame.io/package.json", { kind, resolveDir });
      // That is an error only if the import is still there once unused code has been dropped.
      if (!manifest.path) return { path: "boardgame.io", external: true, sideEffects: false };
      const version = /"version":\s*"(.*?)"/.exec(await readFile(manifest.path, "utf8"))?.[1] ?? "";
      if (!/^0\.(49\.(?![01]$)|50\.)/.test(version)) {
        return {
          errors: [{ text: `fromBoardgameIO needs boardgame.io 0.49.2 to 0.50, and ${version} is installed.` }],
        };
      }
      return build.resolve("boardgame.io/internal", { kind, resolveDir });
    });
    build.onLoad({ filter: /boardgame\.io.dist.esm.(reducer|turn-order)-\w+\.js$/ }, async ({ path }) => ({
      contents: quickened(await readFile(path, "utf8")),
    }));
  },
});
