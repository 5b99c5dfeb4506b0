import { isMessage, type Message } from "@bufbuild/protobuf";

import { WatchChatResponseSchema } from "./generated/turnhall/v1/chat_pb.js";
import { WatchGameResponseSchema } from "./generated/turnhall/v1/game_service_pb.js";
import { TicketState, WatchTicketResponseSchema } from "./generated/turnhall/v1/matchmaking_pb.js";
import { WatchNotificationsResponseSchema } from "./generated/turnhall/v1/notification_pb.js";
import { WatchTournamentResponseSchema } from "./generated/turnhall/v1/tournament_pb.js";

export interface Cursor {
  afterSequence?: number;
  epoch?: string;
}

/** What to change in a stream's request so that, sent again, it goes on after this message. */
export function cursorAfter(message: Message): Cursor {
  if (isMessage(message, WatchGameResponseSchema)) {
    const { update } = message;
    if (update.case === "game") return { afterSequence: update.value.sequence, epoch: update.value.epoch };
    if (update.case === "event") {
      const { sequence, kind } = update.value;
      return { afterSequence: sequence, ...(kind.case === "created" && { epoch: kind.value.epoch }) };
    }
  }
  if (isMessage(message, WatchChatResponseSchema) && message.update.case === "message") {
    return { afterSequence: message.update.value.sequence };
  }
  if (isMessage(message, WatchNotificationsResponseSchema) && message.update.case === "notification") {
    return { afterSequence: message.update.value.sequence };
  }
  return {};
}

export function isHeartbeat(message: Message): boolean {
  if (isMessage(message, WatchTicketResponseSchema)) return !message.ticket;
  return (message as { update?: { case?: string } }).update?.case === "heartbeat";
}

export function isLast(message: Message): boolean {
  if (isMessage(message, WatchTicketResponseSchema)) return message.ticket?.state !== TicketState.WAITING;
  if (!isMessage(message, WatchTournamentResponseSchema)) return false;
  return message.update.case === "tournament" && message.update.value.endTime !== undefined;
}
