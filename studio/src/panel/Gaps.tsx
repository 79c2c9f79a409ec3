import { Fragment } from "react";
import type { GridRow } from "../api";
import { count, Message, sentence } from "../ui";
import type { Column, Spots } from "./rows";

const MOST_REASONS = 12;
const MOST_NAMED = 4;

/** Each reason for a gap in the rows shown, once, with failures first. */
export function Gaps(props: { rows: GridRow[]; spots: Map<string, Spots>; column: Column }) {
  const gaps = props.rows
    .flatMap(({ ticker }) =>
      Object.entries(props.spots.get(ticker) ?? {}).map(([year, spot]) => ({ ticker, year, spot })),
    )
    .filter(({ spot }) => spot.note && (props.column.unit || spot.status !== "ok"))
    .sort((a, b) => Number(b.spot.status === "failed") - Number(a.spot.status === "failed"));
  const reasons = [
    ...Map.groupBy(gaps, ({ spot, year }) =>
      `${spot.note}`.replace(`for fiscal ${year}`, "for that year"),
    ),
  ];
  if (!reasons.length) return null;
  return (
    <section className="gaps">
      <h2 className="eyebrow">Why there are gaps</h2>
      {reasons.slice(0, MOST_REASONS).map(([reason, cells]) => {
        const companies = [...Map.groupBy(cells, (one) => one.ticker)];
        const named = companies.map(
          ([ticker, own]) => `${ticker} ${own.map((one) => one.year).join(", ")}`,
        );
        return (
          <Fragment key={reason}>
            <b>{named.length > MOST_NAMED ? count(cells.length, "cell") : named.join("; ")}</b>
            <p>
              <Message text={sentence(cells.length > 1 ? reason : `${cells[0]?.spot.note}`)} />
            </p>
          </Fragment>
        );
      })}
      {reasons.length > MOST_REASONS && <small>And more. Click a gap for its reason.</small>}
    </section>
  );
}
