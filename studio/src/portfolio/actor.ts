import { useSyncExternalStore } from "react";

const KEY = "tieout.actor";

function subscribe(changed: () => void) {
  addEventListener("storage", changed);
  return () => removeEventListener("storage", changed);
}

function setActor(name: string) {
  localStorage.setItem(KEY, name);
  dispatchEvent(new Event("storage"));
}

/** The name under which actions are logged. This browser remembers it. */
export function useActor(): [string, (name: string) => void] {
  return [useSyncExternalStore(subscribe, () => localStorage.getItem(KEY) ?? ""), setActor];
}
