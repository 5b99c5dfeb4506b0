import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The content security policy refuses `data:` addresses.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  worker: { format: "es" },
  server: { proxy: { "/v1": { target: process.env.TURNHALL_URL ?? "http://127.0.0.1:8080", ws: true } } },
});
