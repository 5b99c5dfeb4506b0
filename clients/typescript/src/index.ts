export { create, toJson, type JsonObject, type JsonValue, type MessageInitShape } from "@bufbuild/protobuf";
export {
  durationFromMs,
  durationMs,
  timestampDate,
  timestampFromDate,
  timestampMs,
  type Duration,
  type Timestamp,
} from "@bufbuild/protobuf/wkt";

export { Turnhall, type TurnhallOptions } from "./client.js";
export { remainingMs } from "./clock.js";
export type { ConnectionState } from "./connection.js";
export { isOutage, TurnhallError, type Refusal } from "./error.js";
export { applyGameEvent, type FollowGameRequest, type GameView, type PlayMoveRequest } from "./follow.js";
export type { Socket } from "./link.js";
export type { CallOptions, ServiceClient, StreamOptions } from "./service.js";
export type { SessionGrant, SignedIn } from "./sessions.js";
export type { SessionStorage } from "./storage.js";
export type { Store } from "./store.js";

export * from "./generated/turnhall/v1/account_pb.js";
export * from "./generated/turnhall/v1/ai_pb.js";
export * from "./generated/turnhall/v1/chat_pb.js";
export * from "./generated/turnhall/v1/community_pb.js";
export * from "./generated/turnhall/v1/game_event_pb.js";
export * from "./generated/turnhall/v1/game_pb.js";
export * from "./generated/turnhall/v1/game_service_pb.js";
export * from "./generated/turnhall/v1/matchmaking_pb.js";
export * from "./generated/turnhall/v1/negotiation_pb.js";
export * from "./generated/turnhall/v1/notification_pb.js";
export * from "./generated/turnhall/v1/rating_pb.js";
export * from "./generated/turnhall/v1/room_pb.js";
export * from "./generated/turnhall/v1/saved_game_pb.js";
export * from "./generated/turnhall/v1/sign_in_pb.js";
export * from "./generated/turnhall/v1/tournament_pb.js";
