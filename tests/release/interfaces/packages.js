// Reads a package of the folder `clients`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/** @type {(path: string) => unknown} */
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * The source file of each entry, by the name that a user imports.
 * @param {string} folder
 * @returns {Record<string, string>}
 */
export function entriesOf(folder) {
  const { name, exports } = /** @type {{ name: string, exports: string | Record<string, string> }} */ (
    readJson(join(folder, "package.json"))
  );
  const entries = Object.entries(typeof exports === "string" ? { ".": exports } : exports);
  return Object.fromEntries(entries.map(([path, file]) => [name + path.slice(1), file]));
}

/**
 * @param {string} folder
 * @returns {ts.CompilerOptions}
 */
export function optionsOf(folder) {
  return ts.parseJsonConfigFileContent(readJson(join(folder, "tsconfig.build.json")), ts.sys, folder).options;
}

/** @type {(diagnostic: ts.Diagnostic) => string} */
export const explain = (diagnostic) => ts.flattenDiagnosticMessageText(diagnostic.messageText, "\n");
