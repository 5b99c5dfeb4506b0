import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin, type Rolldown } from "vite";

/** The built files that only the staff console leads to. */
function consoleFiles(bundle: Rolldown.OutputBundle): string[] {
  const chunks = Object.values(bundle).filter((file) => file.type === "chunk");
  const reachedFrom = (starts: Rolldown.OutputChunk[], avoided: Rolldown.OutputChunk[] = []) => {
    const names = new Set(starts.map((it) => it.fileName));
    for (const name of names) {
      const file = bundle[name];
      if (file?.type !== "chunk") continue;
      const { importedCss = [], importedAssets = [] } = file.viteMetadata ?? {};
      for (const next of [...file.imports, ...file.dynamicImports, ...importedCss, ...importedAssets]) {
        if (!avoided.some((it) => it.fileName === next)) names.add(next);
      }
    }
    return names;
  };
  const doors = chunks.filter((it) => it.moduleIds.some((id) => id.endsWith("/src/console/Console.tsx")));
  const entries = chunks.filter((it) => it.isEntry);
  const forPlayers = reachedFrom(entries, doors);
  return [...reachedFrom(doors)].filter((name) => !forPlayers.has(name));
}

/** Builds the service worker as `/sw.js`, with the names of the players' files written into it. */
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
      const forStaff = consoleFiles(bundle);
      const files = Object.keys(bundle).filter((name) => name.startsWith("assets/") && !forStaff.includes(name));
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
