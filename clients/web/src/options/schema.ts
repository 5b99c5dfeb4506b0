import type { JsonObject, JsonValue } from "@turnhall/sdk";
import { capitalize } from "../catalog/words";

/** One option, with the words of JSON Schema that a form can use. The server checks the others. */
export interface Option {
  name: string;
  title: string;
  isRequired: boolean;
  type?: JsonValue;
  description?: string;
  default?: JsonValue;
  enum?: JsonValue[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** `handSize` and `hand_size` as "Hand size". */
const titleOf = (name: string) =>
  capitalize(
    name.replace(/([a-z\d])([A-Z])|_/g, (_, a?: string, b?: string) => `${a ?? ""} ${b?.toLowerCase() ?? ""}`),
  );

export function optionsOf(schema: JsonObject | undefined): Option[] {
  const required = Array.isArray(schema?.required) ? schema.required : [];
  return Object.entries(isObject(schema?.properties) ? schema.properties : {})
    .map(([name, property]) => ({
      title: titleOf(name),
      ...(isObject(property) && property),
      name,
      isRequired: required.includes(name),
    }))
    .sort((one, other) => one.name.localeCompare(other.name));
}

/** JSON with its keys in order, so that equal values have equal texts. */
const canonical = (value: JsonValue | undefined) =>
  JSON.stringify(value, (_, it: unknown) =>
    isObject(it) ? Object.fromEntries(Object.entries(it).sort(([one], [other]) => (one < other ? -1 : 1))) : it,
  );

export const isSame = (one: JsonValue | undefined, other: JsonValue | undefined) => canonical(one) === canonical(other);

/** The options that differ from their defaults, or `undefined` if none does. */
export function changedOptions(schema: JsonObject | undefined, values: JsonObject = {}): JsonObject | undefined {
  const options = optionsOf(schema);
  const changed = Object.entries(values).filter(
    ([name, value]) => !isSame(value, options.find((it) => it.name === name)?.default),
  );
  return schema && changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

/** The same for a form's values, less those that it has no control for: they were chosen under other rules. */
export function fitOptions(schema: JsonObject | undefined, values: JsonObject = {}): JsonObject | undefined {
  if (!schema?.properties) return changedOptions(schema, values);
  const fitting = optionsOf(schema).flatMap((option) => {
    const value = values[option.name];
    return value !== undefined && fits(option, value) ? [[option.name, value] as const] : [];
  });
  return changedOptions(schema, Object.fromEntries(fitting));
}

function fits({ type, enum: choices }: Option, value: JsonValue): boolean {
  if (choices) return choices.some((it) => isSame(it, value));
  if (type === "integer") return Number.isInteger(value);
  return !(type === "number" || type === "boolean" || type === "string") || typeof value === type;
}

export function valueLabel(value: JsonValue): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "string" && value !== "" ? value : JSON.stringify(value);
}

/** "Rounds: 5" for each option that is not at its default. */
export function optionLabels(schema: JsonObject | undefined, values: JsonObject | undefined): string[] {
  const options = optionsOf(schema);
  return Object.entries(changedOptions(schema, values) ?? {})
    .sort(([one], [other]) => one.localeCompare(other))
    .map(([name, value]) => `${options.find((it) => it.name === name)?.title ?? titleOf(name)}: ${valueLabel(value)}`);
}
