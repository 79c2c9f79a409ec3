import type { CompanyPage, Spot, Trend } from "../api";
import { comparable, latest } from "../panel/rows";
import { Months } from "../panel/SpotCell";
import { type Given, Tie } from "../tieout/Tie";

const CHARTED = 8;
// Charted if the company has them. The table below has every trend.
const FIRST = [
  "revenue",
  "net_income",
  "free_cash_flow",
  "revenue_growth",
  "gross_margin",
  "operating_margin",
  "return_on_invested_capital",
  "return_on_equity",
];

export function Trends({ page, at }: { page: CompanyPage; at: Given }) {
  const place = ({ measure }: Trend) => FIRST.indexOf(measure.name) + 1 || FIRST.length + 1;
  const charted = page.trends.toSorted((a, b) => place(a) - place(b)).slice(0, CHARTED);
  const years = Object.keys(page.years);
  if (!charted.length) return null;
  return (
    <>
      <div className="charts">
        {charted.map((trend) => (
          <Chart key={trend.measure.name} trend={trend} at={at} />
        ))}
      </div>
      <details className="card all-trends">
        <summary>All {page.trends.length} figures by year</summary>
        <table className="table">
          <thead>
            <tr>
              <th scope="col">Figure</th>
              {years.map((year) => (
                <th key={year} scope="col" className="number">
                  FY{year}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {page.trends.map(({ measure, spots }) => (
              <tr key={measure.name}>
                <th scope="row">{measure.label}</th>
                {Object.entries(spots).map(([year, spot]) => (
                  <td key={year} className="number">
                    <Tie to={{ ...at, year, field: measure.name }} title={spot.note ?? undefined}>
                      {spot.text}
                    </Tie>
                    <Months spot={spot} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </>
  );
}

/** Bars from zero, each a link to its source. A year that cannot be compared has only its text. */
function Chart({ trend: { measure, spots }, at }: { trend: Trend; at: Given }) {
  const years = Object.entries(spots);
  const heights = comparable(spots);
  const values = Object.values(heights).flatMap((value) => value ?? []);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (value: number) => `${(100 * value) / (high - low || 1)}%`;
  const [lastYear, last] = latest(spots) as [string, Spot];
  return (
    <figure className="card chart">
      <figcaption>
        <span className="muted">{measure.label}</span>
        <div>
          <Tie to={{ ...at, year: lastYear, field: measure.name }} className="headline">
            {last.text}
          </Tie>{" "}
          <small>
            FY{lastYear}
            {last.months && `, ${last.months} months`}
          </small>
        </div>
      </figcaption>
      <div className={`bars ${years.length > 5 ? "many" : ""}`}>
        {years.map(([year, { text, note, months }]) => (
          <Tie
            key={year}
            to={{ ...at, year, field: measure.name }}
            aria-label={`${measure.label}, FY${year}: ${text}`}
            title={`FY${year}: ${note ?? text}`}
          >
            <span className="plot">
              <i
                className={
                  (heights[year] ?? 0) < 0 && measure.better === "higher" ? "below" : undefined
                }
                style={{
                  bottom: share(Math.min(heights[year] ?? 0, 0) - low),
                  height: share(Math.abs(heights[year] ?? 0)),
                }}
              >
                <span>{text}</span>
              </i>
              <hr style={{ bottom: share(-low) }} />
            </span>
            ’{year.slice(2)}
            {months && `, ${months} mo`}
          </Tie>
        ))}
      </div>
    </figure>
  );
}
