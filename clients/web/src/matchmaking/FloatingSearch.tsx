import { lazy, Suspense } from "react";
import { useStored } from "../preferences/stored";
import { searches } from "./search";

const Searching = lazy(() => import("./Searching"));

/** Keeps a quick match in sight, and its ticket alive, while the user looks around. */
export function FloatingSearch() {
  const { current } = useStored(searches);
  return <Suspense>{current && <Searching search={current} floating />}</Suspense>;
}
