import { isOutage, TurnhallError } from "@turnhall/sdk";
import { lengthLabel } from "../catalog/words";
import { sanctionSentence, until } from "./sanctions";

const UNKNOWN = "Something went wrong. Please try again.";
const SIGNED_OUT = "You are signed out. Sign in, and try again.";

/** What to tell a player for each reason. The server's own messages are written for programmers. */
const SENTENCES: Partial<Record<string, string>> = {
  TOKEN_MISSING: SIGNED_OUT,
  TOKEN_INVALID: SIGNED_OUT,
  TOKEN_EXPIRED: SIGNED_OUT,
  SESSION_REVOKED: SIGNED_OUT,
  SESSION_CHANGED: SIGNED_OUT,
  PLAYER_NOT_FOUND: "That player's account is gone.",
  NAME_TAKEN: "That name, or one that looks like it, is taken.",
  ALREADY_REGISTERED: "You have an account already.",
  NOT_REGISTERED: "Create an account first.",
  WRONG_CREDENTIALS: "The name or the password is wrong.",
  WRONG_PASSWORD: "That is not your current password.",
  PLAYER_BANNED: "That player has been banned.",
  DISABLED: "That is switched off on this site.",
  INVALID_LINK: "This link has been used or has expired. Ask for a new one.",
  INVALID_SIGN_IN: "This sign-in has been used, has expired, or began in another tab. Please start again.",
  IDENTITY_TAKEN: "That sign-in belongs to another account here.",
  LAST_SIGN_IN: "That is your only way to sign in. Set a password first.",
  SIGN_IN_TOO_OLD: "To confirm that it is you, sign out and in again. Then do this within ten minutes.",
  MAIL_FAILED: "The mail could not be sent. Try again later, or tell whoever runs this site.",
  PROVIDER_FAILED: "Signing in with that provider failed. Try again later, or tell whoever runs this site.",

  TOO_MANY_BLOCKS: "You have blocked as many players as one can. Unblock some in your settings.",
  ADMIN_KEY_REQUIRED: "Your role does not allow that.",
  STAFF_PROTECTED: "Your role does not allow that against a member of staff.",
  REPORT_NOT_FOUND: "This report no longer exists.",
  MESSAGE_NOT_FOUND: "That message no longer exists.",
  CANNOT_VOID: "Only a game that was played here to a result can be voided.",
  HINT_NOT_ALLOWED: "There are no hints for this game while you are playing a rated one.",

  UNKNOWN_GAME_TYPE: "That game cannot be played here. Choose another game or board.",
  UNKNOWN_BOT_LEVEL: "There is no bot of that level. Choose another.",
  INVALID_SEATS: "Those players do not fit this game.",
  INVALID_TIME_CONTROL: "A clock must give from 1 second to 30 days.",
  CANNOT_BE_RATED: "Only a game between different people, with the default options, can be rated.",
  INVALID_SCRIPT: "This game's rules could not be loaded. Tell whoever runs this site.",
  TOO_MANY_ROOMS: "You have too many games waiting for players. Close one first.",
  TOO_MANY_BOT_GAMES: "You have too many games that only bots play. Wait for one to end.",
  GAME_PRIVATE: "This game is private. Ask one of its players for the invite link.",
  GAME_FULL: "Somebody else took the last seat.",
  SEAT_TAKEN: "Somebody else took that seat.",
  TICKET_NOT_FOUND: "This search has ended. Start another.",
  QUEUE_NOT_FOUND: "That queue has closed. Choose another.",
  ALREADY_QUEUED: "You are already looking for an opponent.",

  TOURNAMENT_NOT_FOUND: "This tournament no longer exists.",
  TOURNAMENT_PRIVATE: "This tournament is private. Ask its organiser for the invite link.",
  NOT_ORGANISER: "Only the organiser can do that.",
  NOT_ENTERED: "That player is no longer in the tournament.",
  TOURNAMENT_FULL: "This tournament is full.",
  TOURNAMENT_OVER: "This tournament is over.",
  REMOVED_FROM_TOURNAMENT: "The organiser removed you from this tournament, so you cannot join it again.",
  TOO_MANY_TOURNAMENTS: "You are running too many tournaments. Finish or cancel one first.",

  GAME_NOT_FOUND: "This game no longer exists.",
  NOT_SEATED: "You are not playing in this game.",
  NOT_YOUR_TURN: "It is not your turn.",
  RULES_FAILED: "This game's rules failed, so nothing was changed. Try something else, or tell whoever runs this site.",
  STALE_MOVE: "The game changed before your move arrived. Please move again.",
  GAME_OVER: "The game is over.",
  GAME_NOT_STARTED: "The game has not started yet.",
  GAME_PAUSED: "The game is paused. Resume it first.",
  GAME_TOO_LONG: "This game takes no more offers or undos. Play on, or resign.",
  CANNOT_ABORT: "Everyone has moved, so it is too late to abort. The game goes on.",
  CANNOT_DELETE: "Only your own study boards can be deleted.",
  OFFER_NOT_FOUND: "That offer is no longer open.",
  NO_DRAW_TO_CLAIM: "There is no draw to claim any more. You can offer one.",
  UNDO_NOT_ALLOWED: "Another person is playing. Ask for a takeback instead.",
  NOTHING_TO_UNDO: "There is no move to undo.",
  NOTHING_TO_REDO: "There is no move to redo.",
  CHAT_FULL: "You have sent as many messages as one game takes.",
  STORAGE_FULL:
    "Your storage is full. Delete study boards to make room. Other games, chat and tournaments stop counting after 30 days.",
  MESSAGE_TOO_LARGE: "That is too much to send at once. Split it into smaller parts.",
  INTERNAL: "Something went wrong on the server. Please try again.",
};

/** The reasons whose messages say what is wrong with the player's own move, text or file. */
const TOLD_BY_THE_SERVER = [
  ...["ILLEGAL_MOVE", "MALFORMED_MOVE", "OFFER_NOT_ALLOWED", "TOO_MANY_OFFERS"],
  ...["INVALID_FIELD", "INVALID_NAME", "INVALID_OPTIONS", "INVALID_POSITION", "UNREADABLE_FILE", "UNSUPPORTED_VARIANT"],
  ...["ENTRIES_CLOSED", "TOO_FEW_ENTRANTS", "TOO_MANY_ROUNDS"],
];

/** A visitor tried something on a site that has no guests. */
export class SignInNeeded extends Error {
  override readonly message = "This site has no guests, so that takes an account.";
}

/** Any error as a sentence for a player. The page's own errors are such sentences already. */
export function errorSentence(error: unknown): string {
  if (typeof error === "string") return error;
  if (!(error instanceof TurnhallError))
    return error instanceof Error && error.name === "Error" ? error.message : UNKNOWN;
  if (isOutage(error)) return "The server cannot be reached just now. Please try again in a moment.";
  if (error.reason === "RATE_LIMITED") return `Too many tries. Try again in ${waitLabel(error.retryAfterMs)}.`;
  const { cause, endTime } = error.metadata;
  const end = endTime ? new Date(endTime) : undefined;
  if (error.reason === "PLAYER_MUTED") return sanctionSentence("muted", cause ?? "", end);
  // Only the banned player is given the facts.
  if (error.reason === "PLAYER_BANNED" && cause !== undefined) return sanctionSentence("banned", cause, end);
  if (error.reason === "QUEUE_COOLDOWN")
    return `You aborted or missed several quick matches, so you cannot look for another${until(end)}. You can still invite a friend or play a bot.`;
  if (!TOLD_BY_THE_SERVER.includes(error.reason)) return SENTENCES[error.reason] ?? UNKNOWN;
  if (error.reason === "INVALID_OPTIONS")
    return error.message
      .replace(/^`options\/(.+?)`/, "The option $1")
      .replace(/^`options` is/, "The options are")
      .replaceAll("`", "");
  if (error.reason !== "INVALID_FIELD") return error.message;
  // The server calls a field what the API does, and a form has other words for it.
  const sentence = error.message.replace(/^`[\w.]+`/, "This");
  return sentence.includes("`") ? "This does not fit the other choices." : sentence;
}

function waitLabel(milliseconds = 1000): string {
  const seconds = Math.ceil(milliseconds / 1000);
  return lengthLabel(seconds < 60 ? seconds : Math.ceil(seconds / 60) * 60);
}

export function hasReason(error: unknown, reason: string): error is TurnhallError {
  return error instanceof TurnhallError && error.reason === reason;
}
