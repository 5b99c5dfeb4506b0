import { join } from "node:path";
import { REPOSITORY, type Server } from "./server";

/** Serves a folder that Vite built in front of a server, so that a change can be tested without rebuilding Rust. */
export async function servePages(folder: string, server: Server): Promise<{ url: string; close: () => Promise<void> }> {
  const { preview } = await import("vite");
  const policy = (await fetch(server.url)).headers.get("content-security-policy");
  const front = await preview({
    configFile: false,
    logLevel: "silent",
    root: join(REPOSITORY, "clients/web"),
    build: { outDir: folder },
    preview: {
      host: "127.0.0.1",
      port: 0,
      headers: policy ? { "content-security-policy": policy } : {},
      proxy: { "/v1": { target: server.url, ws: true } },
    },
  });
  return { url: new URL(front.resolvedUrls?.local[0] ?? "").origin, close: () => front.close() };
}
