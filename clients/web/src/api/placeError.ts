import { TurnhallError } from "@turnhall/sdk";

/** The reasons that imply their field. `INVALID_FIELD` names its own. */
const FIELDS: Partial<Record<string, string>> = {
  INVALID_NAME: "name",
  NAME_TAKEN: "name",
  WRONG_PASSWORD: "currentPassword",
  TOO_MANY_ROUNDS: "rounds",
};

/** Files an error under the one of a form's fields that caused it, or else under `form`. */
export function placeError<Name extends string>(
  error: unknown,
  names: readonly Name[],
): Partial<Record<Name | "form", unknown>> {
  const placed: Partial<Record<Name | "form", unknown>> = {};
  const field = error instanceof TurnhallError && (error.metadata.field ?? FIELDS[error.reason]);
  placed[names.find((it) => it === field) ?? "form"] = error;
  return placed;
}
