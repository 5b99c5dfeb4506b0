import { useLocation, useSearchParams } from "wouter";

const DOORS = /^\/(sign-in(\/.*)?|register|forgot-password|reset-password)$/;

/** Where to go once signed in: this page, or the one from which the visitor came to sign in. */
export function useReturnPath(): string {
  const [path] = useLocation();
  const [query] = useSearchParams();
  if (!DOORS.test(path)) return query.size > 0 ? `${path}?${query.toString()}` : path;
  const next = query.get("next") ?? "";
  // Anyone can write this link, and browsers take `//host` and `/\host` for another site.
  return /^\/(?![/\\])\S*$/.test(next) ? next : "/";
}

/** The addresses of the ways in, each of which leads back here, or else on to `destination`. */
export function useDoors(destination?: string): Record<"signIn" | "register" | "forgot", string> {
  const here = useReturnPath();
  const next = destination ?? here;
  const query = next === "/" ? "" : `?next=${encodeURIComponent(next)}`;
  return { signIn: `/sign-in${query}`, register: `/register${query}`, forgot: `/forgot-password${query}` };
}
