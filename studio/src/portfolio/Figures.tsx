import type { Stated } from "../api";
import { type Given, Tie } from "../tieout/Tie";
import { kindOf } from "./wording";

const MOST_PERIODS = 60;

export function figureTie(deal: string, figure: Stated): Given {
  return { kind: "file", deal, file_id: figure.file_id, figure: figure.handle };
}

/** Metrics down and periods across, the latest first. */
export function Figures(props: { deal: string; title: string; figures: Stated[] }) {
  const latestFirst = props.figures.toSorted((a, b) => b.period_end.localeCompare(a.period_end));
  const periods = [...new Set(latestFirst.map((one) => one.period))];
  const shown = periods.slice(0, MOST_PERIODS);
  const rows = Map.groupBy(props.figures, (one) => `${one.label} ${kindOf(one)}`);
  return (
    <section className="stack">
      <h2>{props.title}</h2>
      <div className="card pf-table">
        <table className="table pf-figures">
          <thead>
            <tr>
              <th>Metric, and the row that gives it</th>
              {shown.map((period) => (
                <th key={period} className="number">
                  {period}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...rows].map(([key, row]) => {
              const last = row.at(-1) as Stated;
              return (
                <tr key={key}>
                  <th scope="row">
                    {last.label}{" "}
                    <span className="muted">{kindOf({ ...last, scenario: "actual" })}</span>
                    <small className="clip">
                      “{last.line}”{last.terms > 1 && ` and ${last.terms - 1} more`}
                    </small>
                  </th>
                  {shown.map((period) => {
                    const one = row.find((figure) => figure.period === period);
                    return (
                      <td key={period} className="number">
                        {one && <Tie to={figureTie(props.deal, one)}>{one.text}</Tie>}
                      </td>
                    );
                  })}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {periods.length > shown.length && (
        <small>
          These are the latest {shown.length} of {periods.length} periods.
        </small>
      )}
    </section>
  );
}
