import type { ComponentProps, MouseEvent } from "react";
import { useSearch } from "wouter";
import { navigate } from "wouter/use-browser-location";

/** What the pane shows. It stands in the address as `tie.kind=…&tie.ticker=…`. */
export type Target = { kind: string } & Record<string, string>;
export type Given = { kind: string } & Record<string, string | number | null | undefined>;

const PREFIX = "tie.";

/** This page's address with the pane on `target`, or closed. */
export function tieUrl(target: Given | null, search = location.search): string {
  const params = new URLSearchParams(
    [...new URLSearchParams(search)].filter(([name]) => !name.startsWith(PREFIX)),
  );
  for (const [name, value] of Object.entries(target ?? {})) {
    if (value != null && value !== "") params.set(PREFIX + name, String(value));
  }
  return location.pathname + (params.size ? `?${params}` : "");
}

export function openTie(target: Given | null) {
  navigate(tieUrl(target));
}

let opener: HTMLElement | undefined;

export function closeTie() {
  if (document.activeElement?.closest(".pane")) opener?.focus();
  openTie(null);
}

export function useTarget(): Target | null {
  useSearch();
  const pairs = [...new URLSearchParams(location.search)]
    .filter(([name]) => name.startsWith(PREFIX))
    .map(([name, value]) => [name.slice(PREFIX.length), value]);
  const target = Object.fromEntries(pairs);
  return target.kind ? target : null;
}

/** A figure or a quote that opens its source in the pane. */
export function Tie({ to, className = "", ...rest }: { to: Given } & ComponentProps<"a">) {
  const open = useTarget();
  const href = tieUrl(to);
  const follow = (event: MouseEvent<HTMLElement>) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    const link = event.currentTarget;
    const byKeyboard = event.detail === 0;
    opener = link;
    openTie(to);
    requestAnimationFrame(() => {
      link.scrollIntoView({ block: "nearest", inline: "nearest" }); // as the pane narrows the view
      if (byKeyboard) document.querySelector<HTMLElement>(".pane")?.focus();
    });
  };
  return (
    <a
      href={href}
      className={`tie ${className}`}
      aria-current={open && tieUrl(open) === href ? "true" : undefined}
      onClick={follow}
      {...rest}
    />
  );
}
