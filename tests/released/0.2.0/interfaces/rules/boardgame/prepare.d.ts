import { type Definition, type Processed } from "./library.js";
export declare function prepare(game: Definition, random: object): Processed;
