import type { GetSignInMethodsResponse } from "@turnhall/sdk";
import { client } from "../api/client";
import { useMyId } from "../api/session";
import { type Query, useQuery } from "../api/useQuery";
import { stored } from "../preferences/stored";

export type Methods = GetSignInMethodsResponse;

/** The providers and mail that this site has, and which ways in the player's account has. */
export function useMethods(): Query<Methods> {
  return useQuery(useMyId() ?? "", (signal) => client.signIns.getSignInMethods({}, { signal }));
}

/** The sign-in for which this tab has gone to a provider, and where it leads. */
export const begun = stored("provider-sign-in", { verifier: "", next: "/" }, "sessionStorage");

export async function goToProvider(
  request: { provider: string; link: boolean; currentPassword?: string },
  next: string,
): Promise<void> {
  const { url, verifier } = await client.signIns.startProviderSignIn(request);
  begun.update({ verifier, next });
  location.assign(url);
}
