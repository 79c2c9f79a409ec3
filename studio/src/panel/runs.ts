import { useEffect } from "react";
import { type Run, useApi } from "../api";
import { count, useParam } from "../ui";

export const POLL = 700;

/** The panel in the address, or else the one last looked at, or else the newest. */
export function useChosenRun(holding?: string) {
  const [given] = useParam("run");
  const recent = useApi("panel.recent", {});
  const runs = recent.data?.map((one) => one.run) ?? [];
  const fitting = runs.filter((run) => !holding || run.order.tickers.includes(holding));
  const last = fitting.find((run) => run.run_id === sessionStorage.getItem("run"));
  const id = given || (last ?? fitting[0] ?? runs[0])?.run_id;
  useEffect(() => {
    if (given) sessionStorage.setItem("run", given);
  }, [given]);
  return { id, recent };
}

function yearsOf({ order }: Run): string {
  if (order.last) return `last ${order.last}`;
  const all = new Set([...order.years, ...Object.values(order.years_by_ticker).flat()]);
  const years = [...all].sort();
  const isRange = years.length > 1 && years.every((year, n) => year - n === years[0]);
  return isRange ? `${years[0]}–${years.at(-1)}` : years.join(", ");
}

export function describe(run: Run): string {
  const { tickers, selection } = run.order;
  const who =
    tickers.length > 4 ? count(tickers.length, "company", "companies") : tickers.join(", ");
  const form = selection.form !== "10-K" && selection.form;
  const asOf = selection.as_of && `as of ${selection.as_of}`;
  return [who, yearsOf(run), form, asOf, run.model].filter(Boolean).join(" · ");
}

export function isUnfinished(run: Run): boolean {
  return run.status !== "completed" && run.status !== "running";
}
