import { TurnhallError } from "../error.js";
export declare function refusalOf(cause: unknown): TurnhallError;
