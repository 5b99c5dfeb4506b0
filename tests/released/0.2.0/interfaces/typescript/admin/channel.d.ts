import { type DescMethod, type Message } from "@bufbuild/protobuf";
import { type WatchEventsResponse } from "../generated/turnhall/v1/feed_pb.js";
import type { CallOptions, Channel, StreamOptions } from "../service.js";
export declare class AdminChannel implements Channel {
    constructor(baseUrl: string, adminKey: string);
    call(method: DescMethod, fields: Message, options: CallOptions): Promise<Message>;
    watch(method: DescMethod, fields: Message, { signal, ...options }: StreamOptions): AsyncGenerator<WatchEventsResponse, void, unknown>;
}
