import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** Builds the service worker as `/sw.js`, with the names of the other files written into it. */
function serviceWorker(): Plugin {
  const fileName = "sw.js";
  return {
    name: "service-worker",
    apply: "build",
    enforce: "post",
    buildStart() {
      this.emitFile({ type: "chunk", id: "/src/offline/serviceWorker.ts", fileName });
    },
    generateBundle(_, bundle) {
      const files = Object.keys(bundle).filter((name) => name.startsWith("assets/"));
      const worker = bundle[fileName];
      if (worker?.type !== "chunk") this.error("The service worker was not built.");
      else worker.code = worker.code.replace("BUILT_FILES", JSON.stringify(files.sort().map((name) => `/${name}`)));
    },
  };
}

/** The workbench's own files go under `/workbench`, which is served only by `turnhall game dev`. */
const placed = (sources: string[], name: string) =>
  `${sources.some((it) => /(^|\/)workbench\/[^/]+$/.test(it)) ? "workbench" : "assets"}/${name}`;

const target = process.env.TURNHALL_URL ?? "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [react(), serviceWorker()],
  build: {
    // The content security policy refuses `data:` addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      input: { index: "index.html", workbench: "workbench/index.html" },
      output: {
        entryFileNames: ({ moduleIds }) => placed(moduleIds, "[name]-[hash].js"),
        assetFileNames: ({ originalFileNames }) => placed(originalFileNames, "[name]-[hash][extname]"),
      },
    },
  },
  worker: { format: "es" },
  server: { proxy: { "/v1": { target, ws: true }, "/workbench/api": target } },
});
