import { AxeBuilder } from "@axe-core/playwright";
import { type BrowserContext, type Page, test as base, expect } from "@playwright/test";
import { Network } from "./network";
import { servePages } from "./pages";
import { PROGRAMS, Server } from "./server";

export { expect, type Page, PROGRAMS, Server };

interface Fixtures {
  /** Option: the program to run. */
  program: string;
  /** Option: more flags for it. */
  serverFlags: string[];
  /** Option: the test cuts the connection, about which the browser itself writes to the console. */
  outage: boolean;
  /** Option: where else than the site the browser may go. */
  otherSites: string[];
  server: Server;
  /** The network, before the server is started. */
  entrance: Network;
  /** What every browser of the test reaches the site through. */
  network: Network;
  /** Makes a browser's console errors, and its requests to other hosts, fail the test. */
  guard: (context: BrowserContext) => void;
  /** Opens another person's browser, with storage of its own. */
  visitor: () => Promise<Page>;
}

export interface WorkerFixtures {
  /** Option: the tests share one cluster, in place of a server each. */
  inCluster: boolean;
  cluster: Server | undefined;
}

const OUTAGE_NOISE = [
  /^WebSocket connection to .* failed|^Failed to load resource: (net::ERR_|.* 502)/,
  /^Firefox can’t establish a connection|^The connection to ws:.* was interrupted/,
];

export const test = base.extend<Fixtures, WorkerFixtures>({
  inCluster: [false, { option: true, scope: "worker" }],
  cluster: [
    async ({ inCluster }, use) => {
      const cluster = inCluster ? await Server.launchCluster() : undefined;
      await use(cluster);
      await cluster?.remove();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  program: [PROGRAMS.turnhall, { option: true }],
  serverFlags: [[], { option: true }],
  outage: [false, { option: true }],
  otherSites: [[], { option: true }],

  server: async ({ program, serverFlags, cluster }, use) => {
    const server = cluster ?? (await Server.launch(program, serverFlags));
    await use(server);
    if (!cluster) await server.remove();
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  entrance: async ({}, use) => {
    const network = await Network.open();
    await use(network);
    network.close();
  },

  network: async ({ server, entrance: network }, use) => {
    const pages = process.env.TURNHALL_PAGES ? await servePages(process.env.TURNHALL_PAGES, server) : undefined;
    network.leadTo(pages?.url ?? server.url);
    await use(network);
    network.cut();
    await pages?.close();
  },

  baseURL: ({ network }, use) => use(network.url),

  guard: async ({ baseURL, outage, otherSites }, use) => {
    const faults: string[] = [];
    const report = (error: string) => {
      if (!(outage && OUTAGE_NOISE.some((noise) => noise.test(error)))) faults.push(error);
    };
    const hosts = [baseURL ?? "", ...otherSites].map((site) => new URL(site).host);
    const checkHost = (url: string) => {
      const { host } = new URL(url);
      if (host && !hosts.includes(host)) faults.push(`a request to ${url}`);
    };
    await use((context) => {
      context.on("weberror", (event) => report(String(event.error().stack)));
      context.on("console", (message) => {
        if (message.type() === "error") report(message.text());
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
