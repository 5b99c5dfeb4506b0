import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import type { WorkerFixtures } from "./kit";

function findBrowser(variable: string, names: string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = process.env[variable] ?? names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  if (!found) throw new Error(`None of ${names.join(", ")} is on PATH. Install one, or name it in ${variable}.`);
  return found;
}

const chromium = {
  launchOptions: {
    executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  },
};

// This channel drives an ordinary Firefox, over WebDriver BiDi. From 1.65 Playwright sends a command that Firefox 153
// does not know, so package.json holds it at 1.64.
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: {
    executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
    // With no names and no proxy, it reaches only the addresses that a test gives it.
    firefoxUserPrefs: { "network.dns.disabled": true, "network.proxy.type": 0 },
  },
} as const;

export default defineConfig<object, WorkerFixtures>({
  testDir: "specs",
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    // It would fetch the whole page again for every visitor. The test of offline practice allows it.
    serviceWorkers: "block",
    contextOptions: { reducedMotion: "reduce" },
  },
  projects: [
    { name: "chromium", use: chromium },
    { name: "firefox", grep: /@core/, use: firefox },
    { name: "cluster", grep: /@core/, use: { ...chromium, inCluster: true } },
  ],
});
