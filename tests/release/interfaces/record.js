// Records a package's interface as declaration files: node record.js PACKAGE RECORD

import { join, relative, resolve } from "node:path";
import ts from "typescript";
import { entriesOf, explain, optionsOf } from "./packages.js";

const [folder, record] = process.argv.slice(2).map((path) => resolve(path));
if (!folder || !record) throw new Error("usage: node record.js PACKAGE RECORD");

const entries = entriesOf(folder);
const program = ts.createProgram(
  Object.values(entries).map((file) => join(folder, file)),
  { ...optionsOf(folder), outDir: record, emitDeclarationOnly: true, removeComments: true, noEmitOnError: true },
);
const { diagnostics } = program.emit(undefined, (path, text) => {
  // buf guards the contracts that these are made from.
  if (relative(record, path).startsWith("generated")) return;
  // A class with private members would match no class but itself.
  ts.sys.writeFile(path, text.replace(/^ +(#private;|private (?!constructor).*)\n/gm, ""));
});
if (diagnostics.length > 0) throw new Error(diagnostics.map(explain).join("\n"));

const declared = Object.entries(entries).map(([name, file]) => [name, file.replace(/src\/(.*)\.ts$/, "$1.d.ts")]);
ts.sys.writeFile(join(record, "entries.json"), `${JSON.stringify(Object.fromEntries(declared), null, 2)}\n`);
