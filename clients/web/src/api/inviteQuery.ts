/** The end of an address that admits its holder to a private game or tournament. Empty for a public one. */
export function inviteQuery({ inviteCode }: { inviteCode: string }): string {
  return inviteCode ? `?invite=${encodeURIComponent(inviteCode)}` : "";
}
