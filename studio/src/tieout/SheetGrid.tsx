import { useLayoutEffect, useRef } from "react";
import type { SheetWindow } from "../api";

const LARGE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });
const SMALL = new Intl.NumberFormat("en-US", { maximumFractionDigits: 4 });
const AMOUNT = /^[^\p{L}]*\d[^\p{L}]*$/u;

function shown(cell?: string | number | null): string {
  if (typeof cell !== "number") return cell ?? "";
  const mayBeYear = Number.isInteger(cell) && cell >= 1990 && cell < 2100;
  return mayBeYear ? String(cell) : (Math.abs(cell) < 10 ? SMALL : LARGE).format(cell);
}

/** The marked cell's header row and label column stay in view, as frozen panes do. */
export function SheetGrid({ sheet }: { sheet: SheetWindow }) {
  const frame = useRef<HTMLElement>(null);
  const marked = new Set(sheet.marked);
  const related = new Set(sheet.related);
  const [, atColumn, atRow] = /^([A-Z]+)(\d+)$/.exec(sheet.at ?? "") ?? [];
  const cellsAt = sheet.cells[sheet.rows.indexOf(Number(atRow))] ?? sheet.cells.at(-1);
  useLayoutEffect(() => {
    const box = frame.current;
    const cell = box?.querySelector<HTMLElement>(`[data-ref="${sheet.middle}"]`);
    if (!box || !cell) return;
    box.scrollTo(0, 0);
    const row = [...(cell.parentElement?.children ?? [])] as HTMLElement[];
    const label = row.find((one) => one.matches(".sheet-label"));
    const frozen = (row[0]?.offsetWidth ?? 0) + (label?.offsetWidth ?? 0);
    // Whole columns only: a number whose first digits are hidden reads as another number.
    const room = box.clientWidth - frozen - cell.offsetWidth;
    const isInView = cell.offsetLeft + cell.offsetWidth <= box.clientWidth;
    const first = row.find(
      (one) => one !== label && one.offsetLeft >= cell.offsetLeft - room * 0.8,
    );
    const left = isInView ? 0 : (first ?? cell).offsetLeft - frozen;
    box.scrollTo(left, cell.offsetTop - box.clientHeight / 2);
  }, [sheet]);
  if (!sheet.height) return <p className="state">This sheet is empty. Choose another.</p>;
  const label = (column: string) => (column === sheet.label_column ? "sheet-label" : "");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: so that keys can scroll it
    <section className="sheet" ref={frame} tabIndex={0} aria-label="Cells">
      <table>
        <thead>
          <tr>
            <td />
            {sheet.columns.map((column) => (
              <th key={column} className={`${label(column)} ${column === atColumn ? "on" : ""}`}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sheet.rows.map((row, r) => (
            <tr key={row} className={row === sheet.header_row ? "sheet-header" : undefined}>
              <th scope="row" className={String(row) === atRow ? "on" : undefined}>
                {row}
              </th>
              {sheet.columns.map((column, c) => {
                const ref = column + row;
                const text = shown(sheet.cells[r]?.[c]);
                // A header is aligned as the cell that it names.
                const like = row === sheet.header_row ? shown(cellsAt?.[c]) : text;
                return (
                  <td
                    key={column}
                    data-ref={ref}
                    className={`${label(column)} ${AMOUNT.test(like) ? "number" : ""}`}
                    data-related={related.has(ref) || undefined}
                    data-marked={marked.has(ref) || undefined}
                    aria-current={ref === sheet.at ? "true" : undefined}
                    title={text.length > 18 ? text : undefined}
                  >
                    {marked.has(ref) ? <mark>{text}</mark> : text}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
