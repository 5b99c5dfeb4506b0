export { toJson, toJsonString } from "@bufbuild/protobuf";
export { TurnhallAdmin, type StaffOptions, type TurnhallAdminOptions } from "./client.js";
export { verifyWebhook, type WebhookHeaders } from "./webhook.js";
export * from "../generated/turnhall/v1/admin_pb.js";
export * from "../generated/turnhall/v1/feed_pb.js";
export * from "../generated/turnhall/v1/moderation_pb.js";
export * from "../generated/turnhall/v1/script_pb.js";
export * from "../generated/turnhall/v1/tournament_admin_pb.js";
