// Turns a recorded interface into lines of TypeScript, which compile only if today's interface still offers it.

import ts from "typescript";

/**
 * One of the lines in `anyOf` must compile, in a file that imports the entry as `Old` and as `New`.
 * @typedef {{ name: string, anyOf: string[] }} Claim
 */

/** @type {(from: string, to: string) => string} */
const fits = (from, to) => `(it: ${from}): ${to} => it;`;

/** @type {(type: string) => string} */
const exists = (type) => `(it: ${type}) => it;`;

/** @type {(checker: ts.TypeChecker, symbol: ts.Symbol) => ts.Symbol} */
const resolved = (checker, symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

/** @type {(path: string) => [string, string]} */
const versions = (path) => [path.replace("%", "Old"), path.replace("%", "New")];

/**
 * The compiler lets a method or a constructor narrow its parameters, so they are compared apart.
 * @type {(name: string, parameters: string) => Claim}
 */
const takesAsMuch = (name, parameters) => ({ name, anyOf: [fits(...versions(parameters))] });

/**
 * What a user gets from the package must fit where it did before.
 * @type {(name: string, path: string) => Claim}
 */
function givesAsMuch(name, path) {
  const [old, today] = versions(path);
  return { name, anyOf: [fits(today, old)] };
}

/**
 * A type alone does not say whether users read it or write it, so it may narrow or widen. The claims about the functions
 * that take or return it settle which of those is a break.
 * @type {(name: string, path: string) => Claim}
 */
function staysRelated(name, path) {
  const [old, today] = versions(path);
  return { name, anyOf: [fits(today, old), fits(old, today)] };
}

/**
 * The members that users can name, and that the record itself declares.
 * @type {(type: ts.Type, record: string) => ts.Symbol[]}
 */
function membersOf(type, record) {
  /** @type {(it: ts.Declaration) => boolean} */
  const isOffered = (it) =>
    it.getSourceFile().fileName.startsWith(record) && !(ts.getCombinedModifierFlags(it) & ts.ModifierFlags.Protected);
  return type.getProperties().filter((it) => !it.name.startsWith("__@") && it.declarations?.some(isOffered));
}

/** @type {(name: string, path: string, members: ts.Symbol[]) => Claim[]} */
function classClaims(name, path, members) {
  return members.flatMap((member) => {
    // An index alone would also find a private member.
    const [title, type] = [`${name}.${member.name}`, `Pick<${path}, "${member.name}">["${member.name}"]`];
    const isMethod = member.flags & ts.SymbolFlags.Method;
    return [givesAsMuch(title, type), ...(isMethod ? [takesAsMuch(title, `Parameters<${type}>`)] : [])];
  });
}

/**
 * @param {ts.TypeChecker} checker
 * @param {ts.Symbol} exported
 * @param {string} record The folder of the recorded files.
 * @returns {Claim[]}
 */
export function claimsAbout(checker, exported, record) {
  const { name } = exported;
  const symbol = resolved(checker, exported);
  const declarations = symbol.declarations ?? [];
  const isType = symbol.flags & ts.SymbolFlags.Type;
  const isValue = symbol.flags & ts.SymbolFlags.Value && !exported.declarations?.some(ts.isTypeOnlyExportDeclaration);
  const declaration = /** @type {ts.DeclarationWithTypeParameters | undefined} */ (declarations[0]);
  const generics = declaration ? ts.getEffectiveTypeParameterDeclarations(declaration).map(() => "any") : [];
  const [value, type] = [`typeof %.${name}`, `%.${name}${generics.length > 0 ? `<${generics.join()}>` : ""}`];

  // What is generated, or comes from a dependency, is the same in both. It only has to be exported still.
  if (!declarations.some((it) => it.getSourceFile().fileName.startsWith(record))) {
    return [{ name, anyOf: [exists(versions(isValue ? value : type)[1])] }];
  }
  const members = membersOf(checker.getDeclaredTypeOfSymbol(symbol), record);
  if (isValue && symbol.flags & ts.SymbolFlags.Class) {
    const constructor = symbol.members?.get(ts.InternalSymbolName.Constructor)?.declarations?.[0];
    const isHidden =
      constructor && ts.getCombinedModifierFlags(constructor) & ts.ModifierFlags.NonPublicAccessibilityModifier;
    return [
      { name, anyOf: [exists(versions(value)[1])] },
      ...(isHidden ? [] : [takesAsMuch(`${name}.constructor`, `ConstructorParameters<${value}>`)]),
      ...classClaims(name, value, membersOf(checker.getTypeOfSymbol(symbol), record)),
      ...classClaims(name, type, members),
    ];
  }
  /** @type {Claim[]} */
  const claims = [];
  if (isValue) claims.push(givesAsMuch(name, value));
  if (isValue && symbol.flags & ts.SymbolFlags.Function) claims.push(takesAsMuch(name, `Parameters<${value}>`));
  if (isType) claims.push(staysRelated(name, type));
  // Member by member too, since a type that has lost an optional member still fits both ways.
  return [...claims, ...members.map((it) => staysRelated(`${name}.${it.name}`, `${type}["${it.name}"]`))];
}

/**
 * Users get their instances from today's package. So this line gives a recorded class today's members too, and a
 * function that takes an instance is not broken when the class grows.
 * @param {ts.TypeChecker} checker
 * @param {ts.Symbol} exported
 * @param {string} today The name under which today's entry is imported.
 * @returns {string[]}
 */
export function inheritanceOf(checker, exported, today) {
  const declaration = resolved(checker, exported).declarations?.find(ts.isClassDeclaration);
  if (!declaration?.name || declaration.typeParameters) return [];
  const module = JSON.stringify(declaration.getSourceFile().fileName.replace(/(\.d)?\.ts$/, ".js"));
  return [`declare module ${module} { interface ${declaration.name.text} extends ${today}.${exported.name} {} }`];
}
