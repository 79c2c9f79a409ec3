/** Which rows of a grid are shown, in what order and in what colors. */
import type { Asked, Grid, GridRow, Measure, Spot } from "../api";

export type Show = "all" | "gaps" | "failed";

/** A measure or a question, and the run that has it. */
export interface Column extends Omit<Measure, "unit" | "better"> {
  key: string;
  run: string;
  unit?: Measure["unit"];
  better?: Measure["better"];
}

export function questionColumn({ question, run }: Asked, place: number): Column {
  const name = `answers.${question.name}`;
  const label = question.unit ? `${question.text} (${question.unit})` : question.text;
  return { key: `question-${place + 1}`, name, label, run: run.run_id };
}

export type Spots = Record<string, Spot>;

export function spotsBy(grid?: Grid): Map<string, Spots> {
  return new Map(grid?.rows.map((row) => [row.ticker, row.spots]));
}

/** The latest year that has a filing, or else the latest. */
export function latest(spots: Spots = {}): [string, Spot] | undefined {
  const years = Object.entries(spots);
  return years.findLast(([, spot]) => spot.status !== "missing") ?? years.at(-1);
}

/** Amounts are compared only in one currency, and over as many months. */
const basisOf = (spot: Spot) => spot.currency && `${spot.currency} ${spot.months ?? "year"}`;

/** Each year's value, if it can be set against `other`, or else against the latest. */
export function comparable(spots: Spots, other?: Spot): Record<string, number | null> {
  const like = other ?? Object.values(spots).findLast((spot) => spot.value !== null);
  const fits = (spot: Spot) => like && basisOf(spot) === basisOf(like);
  return Object.fromEntries(
    Object.entries(spots).map(([year, spot]) => [year, fits(spot) ? spot.value : null]),
  );
}

export type Key = { value: number | string; group?: string | null } | undefined;

export function keyOf(spot?: Spot): Key {
  if (!spot || (spot.value === null && spot.note)) return undefined;
  return { value: spot.value ?? spot.text, group: basisOf(spot) };
}

/** Gaps come last either way, and amounts are compared only within their basis. */
export function sorted(rows: GridRow[], key: (row: GridRow) => Key, descending: boolean) {
  const compare = (a: Key, b: Key) => {
    if (!a || !b) return Number(!a) - Number(!b);
    const order = a.value < b.value ? -1 : Number(a.value > b.value);
    return (b.group ?? "").localeCompare(a.group ?? "") || (descending ? -order : order);
  };
  return rows
    .map((row) => ({ row, key: key(row) }))
    .sort((a, b) => compare(a.key, b.key))
    .map((one) => one.row);
}

const MAGNITUDES: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9, t: 1e12 };

/** A test of values, if the filter is a bound such as "> 20%" or "<= $1.5B". */
export function boundOf(filter: string, column: Column): ((spot?: Spot) => boolean) | undefined {
  const found = /^([<>])(=?)(-?\d*\.?\d+)(?:([kmbt])[nm]?)?$/.exec(
    filter.toLowerCase().replace(/[\s,$%×x]/g, ""),
  );
  if (!found) return undefined;
  const [, sign, equal, digits, magnitude = ""] = found;
  const bound =
    (Number(digits) * (MAGNITUDES[magnitude] ?? 1)) / (column.unit === "percent" ? 100 : 1);
  return (spot) => {
    if (spot?.value == null || (filter.includes("$") && (spot.currency ?? "USD") !== "USD"))
      return false;
    return spot.value === bound ? !!equal : spot.value > bound === (sign === ">");
  };
}

/** From -1 (worst) to 1 (best) among `values`, by rank, so that one outlier cannot wash out all. */
export function heatAmong(values: number[]): (value: number) => number {
  const ranks = new Map<number, [number, number]>();
  for (const [n, value] of values.toSorted((a, b) => a - b).entries()) {
    ranks.set(value, [ranks.get(value)?.[0] ?? n, n]);
  }
  return (value) => {
    const [first, last] = ranks.get(value) ?? [0, 0];
    return values.length > 1 ? (first + last) / (values.length - 1) - 1 : 0;
  };
}

/** A large company's amounts say nothing against a small one's, so they have only its own years. */
export function heatOfAmount(own: Spots, spot: Spot): number {
  return heatAmong(Object.values(comparable(own, spot)).flatMap((one) => one ?? []))(
    spot.value ?? 0,
  );
}

export function valuesOf(spots: Spots): number[] {
  return Object.values(spots).flatMap((spot) => spot.value ?? []);
}
