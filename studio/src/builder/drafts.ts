/** A file being edited: its history, and a copy in the browser for as long as it is unsaved. */
import { useEffect, useRef, useState } from "react";
import type { Draft } from "../api";
import { toast } from "../ui";
import { type Data, same } from "./graph";

export interface Unsaved {
  /** The file as it was opened. A new one has no text. */
  base: Draft;
  data: Data;
}

const MOST_UNDONE = 200;
const keyOf = (home: string, file = "") => `draft ${home} ${file}`;

export function unsavedFiles(home: string): string[] {
  const start = keyOf(home);
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(start));
  return keys.map((key) => key.slice(start.length));
}

export function recall(home: string, file: string): Unsaved | null {
  return JSON.parse(localStorage.getItem(keyOf(home, file)) ?? "null");
}

export function keep(home: string, file: string, unsaved: Unsaved | null) {
  try {
    if (unsaved) localStorage.setItem(keyOf(home, file), JSON.stringify(unsaved));
    else localStorage.removeItem(keyOf(home, file));
  } catch {
    toast("This browser has no room to keep your changes. Save before you leave.", "bad");
  }
}

/** `disk` is the file as it is now, or null if there is none. */
export function useDraft(home: string, first: Unsaved, disk: Draft | null) {
  const [state, setState] = useState({ ...first, past: [] as Data[], future: [] as Data[] });
  const { base, data, past, future } = state;
  const typedIn = useRef<Element | null>(null);
  const isDirty = !base.text || !same(data, base.data);
  // Just after a save, `disk` is still the file as it was before.
  const [outdated, setOutdated] = useState<Draft | null>();
  if (outdated !== undefined && disk !== outdated) setOutdated(undefined);
  const isBehind = disk !== outdated && (disk?.version ?? null) !== base.version;

  useEffect(() => {
    keep(home, base.file, isDirty ? { base, data } : null);
  }, [home, base, data, isDirty]);

  const go = (next: Data | undefined, changes: Partial<typeof state>) => {
    typedIn.current = null;
    if (next) setState({ ...state, data: next, ...changes });
  };
  // With nothing to lose, it follows the file.
  if (isBehind && disk && !isDirty) setState({ base: disk, data: disk.data, past: [], future: [] });

  return {
    ...state,
    isDirty,
    isBehind,
    /** All that is typed into one box is undone at once. */
    set(next: Data) {
      if (same(next, data)) return;
      const box = document.activeElement?.closest("input:not([type]), textarea") ?? null;
      const goesOn = box && box === typedIn.current;
      go(next, { past: goesOn ? past : [...past.slice(-MOST_UNDONE), data], future: [] });
      typedIn.current = box;
    },
    undo: () => go(past.at(-1), { past: past.slice(0, -1), future: [data, ...future] }),
    redo: () => go(future[0], { past: [...past, data], future: future.slice(1) }),
    revert: () => disk && go(disk.data, { base: disk, past: [...past, data], future: [] }),
    /** What was typed while `sent` was being saved stays. */
    saved(file: Draft, sent: Data) {
      setOutdated(disk);
      setState((now) => ({ ...now, base: file, data: now.data === sent ? file.data : now.data }));
    },
  };
}
