import { type FocusEvent, type KeyboardEvent, useLayoutEffect, useRef } from "react";
import { navigate } from "wouter/use-browser-location";

const MOVES: Record<string, [number, number]> = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
};

/** Makes a table's body one stop for Tab, with arrow keys between its links. */
export function useArrowKeys() {
  const ref = useRef<HTMLTableSectionElement>(null);
  const current = useRef<Element | null>(null);
  const rove = () => {
    const controls = [...(ref.current?.querySelectorAll<HTMLElement>("a, button") ?? [])];
    const cell = current.current?.isConnected ? current.current : controls[0]?.parentElement;
    for (const one of controls) one.tabIndex = one.parentElement === cell ? 0 : -1;
  };
  useLayoutEffect(rove);

  const onFocus = (event: FocusEvent) => {
    current.current = event.target.parentElement;
    rove();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const move = MOVES[event.key];
    const from = (event.target as Element).closest<HTMLTableCellElement>("td, th");
    if (!move || !from || event.altKey) return;
    event.preventDefault();
    let [row, column] = [
      (from.parentElement as HTMLTableRowElement).sectionRowIndex,
      from.cellIndex,
    ];
    for (;;) {
      [row, column] = [row + move[0], column + move[1]];
      const cell = ref.current?.rows[row]?.cells[column];
      const link = cell?.querySelector("a");
      if (!cell) return;
      if (!link) continue;
      link.focus({ preventScroll: true });
      link.scrollIntoView({ block: "nearest", inline: "nearest" });
      // An open tie-out follows.
      if (link.matches(".tie") && document.querySelector(".pane"))
        navigate(link.href, { replace: true });
      return;
    }
  };
  return { ref, onFocus, onKeyDown };
}
