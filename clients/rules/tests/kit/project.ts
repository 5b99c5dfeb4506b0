import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";

import { onTestFinished } from "vitest";

import { require } from "./forms.js";

export const PACKAGE = resolve(import.meta.dirname, "../..");
export const CLI = join(PACKAGE, "src/bundler/cli.js");
export const BINARY = resolve(PACKAGE, "../..", process.env.TURNHALL_BIN ?? "target/debug/turnhall");

export const game = (name: string) => readFileSync(join(PACKAGE, "tests/games", name), "utf8");

/** An author's folder, with these files, and with these packages of the workspace under these names. */
export function project(files: Record<string, string>, packages: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "turnhall-rules-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const prepared = (name: string) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    return join(folder, name);
  };
  const write = (name: string, text: string) => writeFileSync(prepared(name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  symlinkSync(PACKAGE, prepared("node_modules/@turnhall/rules"));
  for (const [name, installed] of Object.entries(packages)) {
    symlinkSync(dirname(require.resolve(`${installed}/package.json`)), prepared(`node_modules/${name}`));
  }
  const run = (program: string, ...args: string[]) => promisify(execFile)(program, args, { cwd: folder });
  return {
    folder,
    write,
    read: (name: string) => readFileSync(join(folder, name), "utf8"),
    bundle: (...args: string[]) => run(process.execPath, CLI, "bundle", ...args),
    check: () => run(BINARY, "game", "check", "rules.js"),
  };
}
