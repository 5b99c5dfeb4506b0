// Keeps a copy of the built page, so that Practice opens with no network. The build fills in the list of files.

declare const BUILT_FILES: string[];

interface WorkerEvent extends Event {
  request: Request;
  waitUntil: (work: Promise<unknown>) => void;
  respondWith: (response: Promise<Response>) => void;
}

const scope = globalThis as unknown as {
  addEventListener: (type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void) => void;
  skipWaiting: () => Promise<void>;
  clients: { claim: () => Promise<void> };
};

const CACHE = "turnhall";
const FILES = ["/", ...BUILT_FILES];
/** The server's addresses that are not pages of the site. */
const NOT_PAGES = /^\/(v1\/|workbench|frame\.html$|openapi\.json$|healthz$|readyz$|metrics$)/;
const PATIENCE_MS = 3000;
const kept = (path: string) => caches.match(path, { cacheName: CACHE, ignoreVary: true });

async function keepFiles() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  const outdated = (await cache.keys()).filter(({ url }) => !FILES.includes(new URL(url).pathname));
  await Promise.all(outdated.map((request) => cache.delete(request)));
  await scope.skipWaiting();
}

/** The page from the server, or the kept one if the network fails or hangs, or a proxy answers for a server that is down. */
async function openPage(request: Request): Promise<Response> {
  const fresh = fetch(request);
  const tooLate = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh, tooLate]).catch(() => undefined);
  return response && response.status < 500 ? response : ((await kept("/")) ?? fresh);
}

scope.addEventListener("install", (event) => event.waitUntil(keepFiles()));
scope.addEventListener("activate", (event) => event.waitUntil(scope.clients.claim()));

// A page comes from the server whenever it can, so that it is never out of date. Hashed files cannot be.
scope.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.mode === "navigate") {
    if (!NOT_PAGES.test(pathname)) event.respondWith(openPage(request));
  } else if (FILES.includes(pathname)) {
    event.respondWith(kept(pathname).then((response) => response ?? fetch(request)));
  }
});

export {};
