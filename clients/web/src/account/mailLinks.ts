import { stored, useStored } from "../preferences/stored";

/** The token of the last link from a mail that this tab opened, by its page. It outlives a sign-in or a reload. */
const tokens = stored("mail-links", { "/verify-email": "", "/reset-password": "" }, "sessionStorage");

/** Moves the token out of the address bar, and so out of the history. */
function take() {
  const { pathname, hash } = location;
  // `#main` is where the skip link leads.
  if (!(pathname in tokens.get()) || hash === "" || hash === "#main") return;
  tokens.update({ [pathname]: hash.slice(1) });
  history.replaceState(null, "", pathname);
}

take();
addEventListener("hashchange", take);

export function useLinkToken(page: keyof ReturnType<typeof tokens.get>): [token: string, forget: () => void] {
  return [useStored(tokens)[page], () => tokens.update({ [page]: "" })];
}
