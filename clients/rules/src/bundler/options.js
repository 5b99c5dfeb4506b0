import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

import { authorsBoardgame } from "./boardgame.js";
import { harmlessUses } from "./libraries.js";

const BANNER = "// Made by turnhall-rules bundle. Edit its sources, not this file.";

/** @type {(entry: string, out: string) => import("esbuild").BuildOptions} */
export const buildOptions = (entry, out) => ({
  entryPoints: [entry],
  outfile: out,
  bundle: true,
  format: "esm",
  // Like a browser, the server has none of Node's modules.
  platform: "browser",
  target: "es2023",
  charset: "utf8",
  banner: { js: BANNER },
  define: { "process.env.NODE_ENV": '"production"', "process.env": "{}", global: "globalThis" },
  plugins: [harmlessUses, authorsBoardgame(dirname(entry)), checkAndWrite(out)],
  metafile: true,
  write: false,
  logLevel: "warning",
});

/** @type {(out: string) => import("esbuild").Plugin} */
const checkAndWrite = (out) => ({
  name: "turnhall",
  setup(build) {
    build.onEnd(async ({ errors, metafile, outputFiles }) => {
      const [module] = Object.values(metafile?.outputs ?? {});
      const [file] = outputFiles ?? [];
      if (errors.length > 0 || !module || !file) return null;
      const problem = await findProblem(module, out);
      if (problem) {
        // esbuild has printed its log by now.
        console.error(problem);
        return { errors: [{ text: problem }] };
      }
      await mkdir(dirname(out), { recursive: true });
      // In one step, so that `turnhall game dev` never reads half a file.
      await writeFile(`${out}.tmp`, file.contents);
      await rename(`${out}.tmp`, out);
      console.log(`Wrote ${out}`);
      return null;
    });
  },
});

/** @type {(module: import("esbuild").Metafile["outputs"][string], out: string) => Promise<string | undefined>} */
const findProblem = async ({ exports, imports: [missing] }, out) => {
  if (!exports.includes("default")) return "The entry has no game. Add `export default { name, ... }`.";
  if (missing) return `The server loads no other module, and "${missing.path}" is not installed.`;
  const earlier = await readFile(out, "utf8").catch(() => "");
  if (earlier && !earlier.startsWith(BANNER)) return `${out} is not an earlier bundle. Move it, or give another --out.`;
  return undefined;
};
