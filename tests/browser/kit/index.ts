import { AxeBuilder } from "@axe-core/playwright";
import { type BrowserContext, type Page, test as base, expect } from "@playwright/test";
import { servePages } from "./pages";
import { PROGRAMS, Server } from "./server";

export { expect, type Page, PROGRAMS, Server };

interface Fixtures {
  /** Option: the program to run. */
  program: string;
  /** Option: more flags for it. */
  serverFlags: string[];
  /** Option: the test cuts the connection, about which Chromium itself writes to the console. */
  outage: boolean;
  server: Server;
  /** Makes a browser's console errors, and its requests to other hosts, fail the test. */
  guard: (context: BrowserContext) => void;
  /** Opens another person's browser, with storage of its own. */
  visitor: () => Promise<Page>;
}

const OUTAGE_NOISE = /^WebSocket connection to .* failed|^Failed to load resource: net::ERR_/;

export const test = base.extend<Fixtures>({
  program: [PROGRAMS.turnhall, { option: true }],
  serverFlags: [[], { option: true }],
  outage: [false, { option: true }],

  server: async ({ program, serverFlags }, use) => {
    const server = await Server.launch(program, serverFlags);
    await use(server);
    await server.remove();
  },

  baseURL: async ({ server }, use) => {
    const pages = process.env.TURNHALL_PAGES ? await servePages(process.env.TURNHALL_PAGES, server) : undefined;
    await use(pages?.url ?? server.url);
    await pages?.close();
  },

  guard: async ({ baseURL, outage }, use) => {
    const faults: string[] = [];
    const checkHost = (url: string) => {
      const { host } = new URL(url);
      if (host && host !== new URL(baseURL ?? "").host) faults.push(`a request to ${url}`);
    };
    await use((context) => {
      context.on("weberror", (event) => faults.push(String(event.error().stack)));
      context.on("console", (message) => {
        if (message.type() === "error" && !(outage && OUTAGE_NOISE.test(message.text()))) faults.push(message.text());
      });
      context.on("request", (request) => checkHost(request.url()));
      context.on("page", (page) => page.on("websocket", (socket) => checkHost(socket.url())));
    });
    expect(faults, "console errors and requests to other hosts").toEqual([]);
  },

  context: async ({ context, guard }, use) => {
    guard(context);
    await use(context);
  },

  visitor: async ({ browser, guard }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async () => {
      const context = await browser.newContext();
      contexts.push(context);
      guard(context);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

/** Fails on any serious or critical finding of axe, in light and in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  const axe = () => new AxeBuilder({ page }).setLegacyMode();
  await page.emulateMedia({ colorScheme: "dark" });
  const dark = await axe().withRules(["color-contrast", "link-in-text-block"]).analyze();
  await page.emulateMedia({ colorScheme: "light" });
  const light = await axe().analyze();
  const findings = [...light.violations, ...dark.violations]
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary ?? ""}`));
  expect(findings).toEqual([]);
}
