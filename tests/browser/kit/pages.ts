import { join } from "node:path";
import type { Plugin } from "vite";
import { REPOSITORY, type Server } from "./server";

/** Serves a folder that Vite built in front of a server, so that a change can be tested without rebuilding Rust. */
export async function servePages(folder: string, server: Server): Promise<{ url: string; close: () => Promise<void> }> {
  const { preview } = await import("vite");
  const policyOf = async (path: string) =>
    (await fetch(server.url + path)).headers.get("content-security-policy") ?? "";
  const [policy, framePolicy] = [await policyOf("/"), await policyOf("/frame.html")];
  const likeTheServer: Plugin = {
    name: "like-the-server",
    configurePreviewServer({ middlewares }) {
      middlewares.use((request, response, next) => {
        response.setHeader("content-security-policy", request.url === "/frame.html" ? framePolicy : policy);
        if (request.url === "/workbench") request.url += "/index.html";
        next();
      });
    },
  };
  const front = await preview({
    configFile: false,
    logLevel: "silent",
    root: join(REPOSITORY, "clients/web"),
    plugins: [likeTheServer],
    build: { outDir: folder },
    preview: {
      host: "127.0.0.1",
      port: 0,
      proxy: { "/v1": { target: server.url, ws: true }, "/workbench/api": server.url },
    },
  });
  return { url: new URL(front.resolvedUrls?.local[0] ?? "").origin, close: () => front.close() };
}
