import { useEffect } from "react";

/** The window's title: what needs the player, if anything does, and then the page's name. */
const parts = { call: "", page: "" };

function setPart(name: keyof typeof parts, text: string) {
  parts[name] = text;
  document.title = [parts.call, parts.page, "Turnhall"].filter(Boolean).join(" · ");
}

export function useTitle(title: string) {
  useEffect(() => setPart("page", title), [title]);
}

export function useTitleCall(call: string) {
  useEffect(() => {
    setPart("call", call);
    return () => setPart("call", "");
  }, [call]);
}
