import type { JsonValue } from "@turnhall/sdk";
import { count } from "../catalog/words";
import { isObject, type Option, valueLabel } from "./schema";
import type { Notation } from "./TypedField";

/** An option with no default may be left out, unless the schema requires it. */
const mayBeEmpty = (option: Option) => option.default === undefined && !option.isRequired;

export function numberNotation(option: Option): Notation {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = option;
  const isWhole = option.type === "integer";
  const bounds = [
    minimum !== undefined && `at least ${minimum}`,
    above !== undefined && `above ${above}`,
    maximum !== undefined && `at most ${maximum}`,
    below !== undefined && `below ${below}`,
  ].filter(Boolean);
  const kind = multipleOf ? `A multiple of ${multipleOf}` : isWhole ? "A whole number" : "A number";
  const problem = `${kind}${bounds.length > 0 ? `, ${bounds.join(" and ")}` : ""}.`;
  return {
    write: valueLabel,
    read(text) {
      if (text === "") return mayBeEmpty(option) ? {} : { problem };
      const value = Number(text);
      const steps = value / (multipleOf ?? 1);
      const fits =
        value >= (minimum ?? -Infinity) &&
        value > (above ?? -Infinity) &&
        value <= (maximum ?? Infinity) &&
        value < (below ?? Infinity) &&
        (!isWhole || Number.isInteger(value)) &&
        (!multipleOf || Math.abs(steps - Math.round(steps)) < 1e-9);
      return fits ? { value } : { problem };
    },
  };
}

export function stringNotation(option: Option): Notation {
  const { minLength = 0, maxLength = Infinity } = option;
  return {
    write: (value) => value as string,
    read(text) {
      if (text === "" && mayBeEmpty(option)) return {};
      const { length } = Array.from(text);
      if (length < minLength) return { problem: `At least ${count(minLength, "character")}.` };
      return length > maxLength ? { problem: `At most ${count(maxLength, "character")}.` } : { value: text };
    },
  };
}

/** For one option, or without one for the whole object of them. */
export function jsonNotation(option?: Option): Notation {
  return {
    write: (value) => JSON.stringify(value),
    read(text) {
      if (text === "" && option && mayBeEmpty(option)) return {};
      try {
        const value = JSON.parse(text) as JsonValue;
        return option || isObject(value) ? { value } : { problem: 'An object, such as {"rounds": 3}.' };
      } catch {
        return { problem: "This is not JSON." };
      }
    },
  };
}
