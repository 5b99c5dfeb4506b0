/** A server's address as a base for either protocol, with no slash at its end. */
export function baseUrl(address: string | URL, protocol: "http" | "ws"): string {
  const parts = /^(?:http|ws)(s?):\/\/([^?#]+?)(?:\/v1\/ws)?\/*$/i.exec(String(address));
  if (!parts) throw new TypeError(`"${String(address)}" is not a server's address, such as http://127.0.0.1:8080.`);
  return new URL(`${protocol}${parts[1] ?? ""}://${parts[2] ?? ""}/`).href.slice(0, -1);
}
