import { fromBinary, toJson } from "@bufbuild/protobuf";
import { DurationSchema } from "@bufbuild/protobuf/wkt";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { Code, ConnectError } from "@connectrpc/connect";

import { failure, TurnhallError, unreachable } from "../error.js";

/** What a proxy, or another site at the address, answers with. Trying again would not help. */
const TURNED_AWAY = [Code.Unauthenticated, Code.PermissionDenied, Code.Unimplemented];

/** A gRPC-Web call's failure, as the player's client would give it. */
export function refusalOf(cause: unknown): TurnhallError {
  const { code, rawMessage: message, details } = ConnectError.from(cause);
  const status = Code[code].replace(/\B[A-Z]/g, "_$&").toUpperCase();
  const detail = (name: string) => details.flatMap((it) => ("type" in it && it.type === name ? [it.value] : []))[0];
  const info = detail("google.rpc.ErrorInfo");
  if (!info && TURNED_AWAY.includes(code)) return failure(status, `The address answered with ${message}.`);
  if (!info) return Object.assign(unreachable(), { cause });

  const facts = fields(info, 3).map((entry) => [text(entry, 1), text(entry, 2)] as const);
  const [delay] = fields(detail("google.rpc.RetryInfo") ?? new Uint8Array(), 1);
  const retryDelay = delay && toJson(DurationSchema, fromBinary(DurationSchema, delay));
  const metadata = Object.fromEntries(facts);
  return new TurnhallError({ status, reason: text(info, 1), message, details: [{ metadata, retryDelay }] });
}

/** The values of one field of strings or messages. The protobuf runtime has no schemas for `google.rpc`. */
function fields(message: Uint8Array, wanted: number): Uint8Array[] {
  const [reader, values] = [new BinaryReader(message), [] as Uint8Array[]];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    if (number === wanted && type === WireType.LengthDelimited) values.push(reader.bytes());
    else reader.skip(type, number);
  }
  return values;
}

const text = (message: Uint8Array, number: number) => new TextDecoder().decode(fields(message, number)[0]);
