// Asks the compiler which claims about a recorded package no longer hold.

import { join } from "node:path";
import ts from "typescript";
import { claimsAbout, inheritanceOf } from "./claims.js";
import { entriesOf, explain, optionsOf, readJson } from "./packages.js";

/** @type {(path: string, name: string) => string} */
const importOf = (path, name) => `import type * as ${name} from ${JSON.stringify(path.replace(/(\.d)?\.ts$/, ".js"))};`;

/**
 * Why each broken name is broken, by its entry and name: `@turnhall/sdk Turnhall.close`.
 * @param {string} folder Today's package.
 * @param {string} record
 * @returns {Map<string, string>}
 */
export function breaksOf(folder, record) {
  const recorded = /** @type {Record<string, string>} */ (readJson(join(record, "entries.json")));
  const entries = entriesOf(folder);
  // The record's imports of generated files lead to today's.
  const options = { ...optionsOf(folder), rootDirs: [record, join(folder, "src")], skipLibCheck: false };
  const compile = compiler(options);
  /** @type {Map<string, string>} */
  const breaks = new Map();
  const checks = [];
  // Collected from all entries, since a function in one entry may take an instance of a class from another.
  const inheritance = [];

  for (const [entry, file] of Object.entries(recorded)) {
    const source = entries[entry];
    if (!source) {
      breaks.set(entry, "The package no longer has this entry.");
      continue;
    }
    const [old, today] = [join(record, file), join(folder, source)];
    const imports = [importOf(old, "Old"), importOf(today, "New")];
    const { program } = compile(imports);
    // An import that fails would become `any`, which fits everything.
    for (const it of program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(record))) {
      const [error] = program.getSemanticDiagnostics(it);
      if (error) breaks.set(`${entry} ${it.fileName.slice(record.length + 1)}`, explain(error));
    }
    const checker = program.getTypeChecker();
    const declarations = program.getSourceFile(old);
    const module = declarations && checker.getSymbolAtLocation(declarations);
    if (!module) throw new Error(`${old} is missing, or exports nothing.`);
    const exported = checker.getExportsOfModule(module);
    const alias = `Entry${String(checks.length)}`;
    inheritance.push(importOf(today, alias), ...exported.flatMap((it) => inheritanceOf(checker, it, alias)));
    checks.push({ entry, imports, claims: exported.flatMap((it) => claimsAbout(checker, it, record)) });
  }

  for (const { entry, imports, claims } of checks) {
    const errors = compile([...imports, ...inheritance, ...claims.flatMap((claim) => claim.anyOf)]).errors();
    for (const { name, anyOf } of claims) {
      const [first, ...others] = anyOf.map((line) => errors.get(line));
      if (first && others.every(Boolean)) breaks.set(`${entry} ${name}`, first);
    }
  }
  return breaks;
}

/**
 * Compiles lines that are in no file. Every other file is parsed once.
 * @param {ts.CompilerOptions} options
 * @returns {(lines: string[]) => { program: ts.Program, errors: () => Map<string | undefined, string> }}
 */
function compiler(options) {
  const disk = ts.createCompilerHost(options);
  /** @type {Map<string, ts.SourceFile | undefined>} */
  const files = new Map();
  /** @type {ts.CompilerHost["getSourceFile"]} */
  const getSourceFile = (path, version) => {
    if (!files.has(path)) files.set(path, disk.getSourceFile(path, version));
    return files.get(path);
  };
  return (lines) => {
    const file = ts.createSourceFile("/claims.ts", lines.join("\n"), ts.ScriptTarget.Latest);
    files.set(file.fileName, file);
    const program = ts.createProgram([file.fileName], options, { ...disk, getSourceFile });
    /** @type {(error: ts.Diagnostic) => [string | undefined, string]} */
    const byLine = (error) => [lines[file.getLineAndCharacterOfPosition(error.start ?? 0).line], explain(error)];
    const [mistake] = program.getSyntacticDiagnostics(file);
    if (mistake) throw new Error(byLine(mistake).join("\n"));
    return { program, errors: () => new Map(program.getSemanticDiagnostics(file).map(byLine)) };
  };
}
