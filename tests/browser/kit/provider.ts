import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type Provider from "oidc-provider";

const CLIENT = { client_id: "turnhall", client_secret: "a-secret-for-the-browser-tests" };

/** In place of the library's own page, which loads a font from another host. */
const LOGIN_PAGE = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
<form><label>Login <input name="login"></label><button>Allow</button><button name="deny">Deny</button></form>`;

export interface OpenIdProvider {
  url: string;
  /** Its entry in `--oidc-providers`. */
  setting: string;
  close: () => void;
}

/** A real OpenID provider named Test, which signs in whoever gives a login. */
export async function startProvider(site: string): Promise<OpenIdProvider> {
  const { default: Provider } = await import("oidc-provider");
  const listener = createServer();
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const provider = new Provider(url, {
    clients: [{ ...CLIENT, redirect_uris: [`${site}/sign-in/Test`] }],
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    renderError: (context, error) => void (context.body = error),
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
  });
  const handle = provider.callback();
  listener.on("request", (request, response) => {
    if (!request.url?.startsWith("/interaction/")) void handle(request, response);
    else interact(provider, request, response).catch((error: unknown) => response.writeHead(500).end(String(error)));
  });
  return {
    url,
    setting: `name=Test,issuer=${url},client-id=${CLIENT.client_id},client-secret=${CLIENT.client_secret}`,
    close: () => listener.close().closeAllConnections(),
  };
}

async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const query = new URL(request.url ?? "", provider.issuer).searchParams;
  const accountId = query.get("login");
  if (accountId === null) {
    response.writeHead(200, { "content-type": "text/html" }).end(LOGIN_PAGE);
  } else if (query.has("deny")) {
    await provider.interactionFinished(request, response, { error: "access_denied" });
  } else {
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope("openid");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
}
