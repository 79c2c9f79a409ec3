import type { GridRow } from "../api";
import { count, Message } from "../ui";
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
  const reasons = [...Map.groupBy(gaps, ({ spot }) => spot.note as string)];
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
          <p key={reason}>
            <b>{named.length > MOST_NAMED ? count(cells.length, "cell") : named.join("; ")}</b>
            <Message text={reason.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())} />
          </p>
        );
      })}
      {reasons.length > MOST_REASONS && <p>And more. Click a gap for its reason.</p>}
    </section>
  );
}
