import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp, SearchX } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import { Link } from "wouter";
import type { Grid, GridRow, Run, Spot } from "../api";
import { Tie } from "../tieout/Tie";
import { count, Empty, useParam } from "../ui";
import { useArrowKeys } from "./arrows";
import { Gaps } from "./Gaps";
import {
  boundOf,
  type Column,
  comparable,
  heatAmong,
  heatOfAmount,
  type Key,
  keyOf,
  latest,
  sorted,
  spotsBy,
  valuesOf,
} from "./rows";
import { Sparkline, SpotCell } from "./SpotCell";

interface GridProps {
  /** The panel's own run, for its companies and scores. */
  base: Grid;
  column: Column;
  grid: Grid | undefined;
  questions: { column: Column; grid: Grid | undefined }[];
  onRetry: (run: Run) => void;
}

const ROW_HEIGHT = 38;

export function GridTable({ base, column, grid, questions, onRetry }: GridProps) {
  const [sort, setSort] = useParam("sort", "-score");
  const [filter] = useParam("filter");
  const [show] = useParam("show");
  const spots = useMemo(() => spotsBy(grid), [grid]);
  const overall = useMemo(() => heatAmong([...spots.values()].flatMap(valuesOf)), [spots]);
  const beside = questions
    .filter((one) => one.column.key !== column.key)
    .map((one) => ({ ...one, spots: spotsBy(one.grid) }));
  const by = sort.replace(/^-/, "");
  const sortedYear = base.years.find((year) => `${year}` === by);
  const bound = boundOf(filter, column);
  const isScored = base.run.order.summaries.length > 0;

  const isShown = (row: GridRow) => {
    const own = spots.get(row.ticker) ?? {};
    const all = [own, ...beside.map((one) => one.spots.get(row.ticker) ?? {})].flatMap(
      Object.values,
    );
    if (show === "gaps" && !all.some((spot) => spot.note)) return false;
    if (show === "failed" && !all.some((spot) => spot.status === "failed")) return false;
    if (bound) return bound(sortedYear ? own[sortedYear] : latest(own)?.[1]);
    const terms = filter
      .toLowerCase()
      .split(",")
      .map((term) => term.trim())
      .filter(Boolean);
    const name = `${row.ticker} ${row.name ?? ""}`.toLowerCase();
    return !terms.length || terms.some((term) => name.includes(term));
  };
  const key = (row: GridRow): Key => {
    const question = beside.find((one) => one.column.key === by);
    if (question) return keyOf(latest(question.spots.get(row.ticker))?.[1]);
    if (sortedYear) return keyOf(spots.get(row.ticker)?.[sortedYear]);
    // Rows keep still until every company has its score.
    return by === "company" ? { value: row.ticker } : row.rank ? { value: -row.rank } : undefined;
  };
  const rows = sorted(base.rows.filter(isShown), key, sort !== by);

  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const inView = virtual.getVirtualItems();
  const arrows = useArrowKeys();

  const heading = (name: string, label: ReactNode, className = "number") => (
    <th
      key={name}
      scope="col"
      className={className}
      aria-sort={by !== name ? undefined : sort === by ? "ascending" : "descending"}
    >
      <button
        type="button"
        title={typeof label === "string" ? label : undefined}
        onClick={() =>
          setSort((by === name ? sort === by : name !== "company") ? `-${name}` : name)
        }
      >
        <span className="clip">{label}</span>
        {by === name && (sort === by ? <ArrowUp size={12} /> : <ArrowDown size={12} />)}
      </button>
    </th>
  );
  const run = base.run.run_id;
  return (
    <>
      <div className="grid-scroller" ref={scroller}>
        <table className="grid" aria-label={column.label} aria-rowcount={rows.length + 1}>
          <thead>
            <tr>
              {heading("company", "Company", "company")}
              {isScored && heading("score", "Score of 600", "number score")}
              {base.years.map((year) => heading(`${year}`, `FY${year}`))}
              <th scope="col" className="trend">
                Trend
              </th>
              {beside.map((one) => heading(one.column.key, one.column.label, "answer"))}
            </tr>
          </thead>
          <tbody {...arrows}>
            <tr style={{ height: inView[0]?.start ?? 0 }} />
            {inView.map(({ index }) => {
              const row = rows[index] as GridRow;
              const { ticker } = row;
              const own = spots.get(ticker) ?? {};
              const line = comparable(own);
              const heat = (spot: Spot) =>
                column.unit === "money" ? heatOfAmount(own, spot) : overall(spot.value ?? 0);
              return (
                <tr key={ticker} aria-rowindex={index + 2} style={{ height: ROW_HEIGHT }}>
                  <th scope="row" className="company">
                    <Link href={`/company/${ticker}?run=${run}`} className="row">
                      <span className="rank">{row.rank}</span>
                      <b>{ticker}</b>
                      <span className="muted clip">{row.name}</span>
                    </Link>
                  </th>
                  {isScored && (
                    <td className="number score">
                      {(row.score !== null || row.note) && (
                        <Tie
                          to={{ kind: "filing", run, ticker, field: "compounder_score" }}
                          title={row.note ?? undefined}
                          className={row.score === null ? "muted" : ""}
                        >
                          {row.score !== null && (
                            <progress value={row.score} max={600} aria-hidden />
                          )}
                          {row.score ?? "n/a"}
                        </Tie>
                      )}
                    </td>
                  )}
                  {base.years.map((year) => (
                    <SpotCell
                      key={year}
                      {...{ ticker, year, column, grid, heat, onRetry }}
                      spot={own[year]}
                    />
                  ))}
                  <td className="trend">
                    {column.unit && <Sparkline values={base.years.map((year) => line[year])} />}
                  </td>
                  {beside.map((one) => {
                    const [year, spot] = latest(one.spots.get(ticker)) ?? [];
                    return (
                      <SpotCell
                        key={one.column.key}
                        {...{ ticker, spot, onRetry, column: one.column, grid: one.grid }}
                        year={Number(year)}
                        latestOf={base.years.at(-1)}
                      />
                    );
                  })}
                </tr>
              );
            })}
            <tr style={{ height: virtual.getTotalSize() - (inView.at(-1)?.end ?? 0) }} />
          </tbody>
        </table>
        <Gaps rows={rows} spots={spots} column={column} />
        {!rows.length && (
          <Empty icon={SearchX} title="No company matches">
            Clear the filter, or choose All.
          </Empty>
        )}
      </div>
      <footer className="row grid-foot">
        <span className="grow clip" role="status">
          {rows.length < base.rows.length && `${rows.length} of `}
          {count(base.rows.length, "company", "companies")}
          {bound && `, by ${sortedYear ? `FY${sortedYear}` : "the latest year"}`}.{" "}
          {base.run.order.selection.form === "10-Q" && "Figures are for the year to date. "}
          Click any number for its source.
        </span>
        {column.unit && (
          <span className="row legend">
            {column.better === "lower" ? "Higher" : "Lower"}
            <i />
            {column.better === "lower" ? "Lower" : "Higher"}
            {column.unit === "money" ? ", in each company’s years" : ", across the panel"}
          </span>
        )}
      </footer>
    </>
  );
}
