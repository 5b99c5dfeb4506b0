#!/usr/bin/env node
// The bundler is JavaScript so that it runs from a checkout with no build.
import { resolve } from "node:path";
import { parseArgs } from "node:util";

import { build, context } from "esbuild";

import { buildOptions } from "./options.js";

const USAGE = `usage: turnhall-rules bundle ENTRY [--out FILE] [--watch]
  Makes one module for the server from a game in TypeScript or with imports.
  --out FILE  where to write it (default: rules.js)
  --watch     write it again after each change`;

/** @type {(problem: string) => never} */
const misuse = (problem) => {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
};

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        out: { type: "string", default: "rules.js" },
        watch: { type: "boolean" },
        help: { type: "boolean", short: "h" },
      },
    });
  } catch (error) {
    return misuse(/** @type {Error} */ (error).message);
  }
}

const { values, positionals } = readArguments();
const [command, entry, ...rest] = positionals;
if (values.help) console.log(USAGE);
else if (command !== "bundle" || !entry || rest.length > 0) misuse("Give the command bundle, and one file.");
else {
  const options = buildOptions(resolve(entry), resolve(values.out));
  if (values.watch) await (await context(options)).watch();
  // esbuild has printed the errors.
  else await build(options).catch(() => (process.exitCode = 1));
}
