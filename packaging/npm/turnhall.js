#!/usr/bin/env node
// Runs this platform's program, and ends as it ends.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const FROM_SOURCE = "To build Turnhall for this machine, run `cargo run --release` in its source.";
const require = createRequire(import.meta.url);
const isWindows = process.platform === "win32";

/** @type {(message: string) => never} */
const fail = (message) => {
  console.error(`turnhall: ${message}`);
  process.exit(1);
};

/** @returns {string} */
function findProgram() {
  const platform = `${process.platform}-${process.arch}`;
  try {
    return require.resolve(`@turnhall/${platform}/turnhall${isWindows ? ".exe" : ""}`);
  } catch {
    /** @type {(path: string) => { optionalDependencies: Record<string, string> }} */
    const read = require;
    const known = Object.keys(read("./package.json").optionalDependencies).map((it) => it.replace("@turnhall/", ""));
    return fail(
      known.includes(platform)
        ? `@turnhall/${platform} holds the program, and is missing. Install turnhall again, with its optional dependencies.`
        : `this package has no program for ${platform}, only for ${known.join(", ")}.\n${FROM_SOURCE}`,
    );
  }
}

const program = findProgram();

// Node listens before the program starts, so that no signal can leave the program running alone.
/** @type {NodeJS.Signals[]} */
const signals = isWindows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
for (const signal of signals) {
  // A Windows console tells the program itself, and `kill` there would not let it shut down.
  process.on(signal, () => isWindows || child.kill(signal));
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });

// npx passes SIGTERM to a shell between it and this script. Debian's then ends without passing it on.
if (!isWindows && process.env.npm_lifecycle_event === "npx") {
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    child.kill("SIGTERM");
  }, 200).unref();
}

child.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  // The program exists, so what Linux cannot find is its loader.
  const lacksGlibc = error.code === "ENOENT" && process.platform === "linux";
  fail(lacksGlibc ? `the program needs glibc, which this Linux lacks.\n${FROM_SOURCE}` : error.message);
});

child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  // As a shell reports it, in case Node outlives the signal.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
