/** Leaves the network to the first page. */
const DELAY_MS = 1500;

async function prepare() {
  if ("serviceWorker" in navigator && import.meta.env.PROD) {
    await navigator.serviceWorker.register("/sw.js");
    return;
  }
  // Plain HTTP gets no service worker, except on loopback. What is loaded now at least lasts as long as the tab.
  const [{ engine }] = await Promise.all([import("../practice/practice"), import("../practice/PracticePage")]);
  await engine.describe({ gameType: "tic-tac-toe", moves: [] });
}

/** Fetches Practice in the background, before the network can drop. If that fails, Practice says so when opened. */
export function prepareForOffline() {
  addEventListener("load", () => setTimeout(() => void prepare().catch(() => undefined), DELAY_MS));
}
