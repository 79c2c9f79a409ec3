import type { Cited, Opinion, Point } from "../api";
import { type Given, Tie } from "../tieout/Tie";
import { Badge, count, type Tone, words } from "../ui";

const TONES: Record<Point["stance"], Tone> = {
  positive: "good",
  neutral: "plain",
  negative: "bad",
  unknown: "plain",
};
// A number as `format_figure` prints it, but not a year or a form's name.
const NUMBER =
  /((?<![\w.-])(?!(?:19|20)\d\d\b)[-+]?(?:\$|[A-Z]{3} )?\d(?:[\d,]*\d)?(?:\.\d+)?(?:[%×]|[KMBT]\b| pts| days?\b)?(?![\w-]))/;

// Prose says "fell 2.5%" for -2.5%.
const unsigned = (text: string) => text.replace(/^[-+]/, "");

/** Prose in which each number opens its figure, or the whole finding where it is not just one. */
function Prose(props: { text: string; field: string; figures: Cited[]; at: Given }) {
  return props.text.split(NUMBER).map((part, n) => {
    if (n % 2 === 0) return part;
    const same = props.figures.filter((one) => unsigned(one.text) === unsigned(part));
    const figure = new Set(same.map((one) => one.label)).size === 1 ? same[0] : undefined;
    if (!figure && /^\d+$/.test(part)) return part; // a count, as of years
    return (
      <Tie key={n} to={{ ...props.at, field: figure?.field ?? props.field }} title={figure?.label}>
        {part}
      </Tie>
    );
  });
}

function Heading({ opinion, at, of }: { opinion: Opinion; at: Given; of: number }) {
  const { field, title, verdict, score, summary, analyst, withheld } = opinion;
  const figures = opinion.points.flatMap((one) => one.figures);
  return (
    <header className="stack opinion-head">
      <div className="row">
        <div className="row wrap grow">
          <h2>{title}</h2>
          {verdict && <Badge>{words(verdict)}</Badge>}
        </div>
        {score !== null && (
          <span className="number">
            <Tie to={{ ...at, field }} className="headline">
              {Math.round(score)}
            </Tie>
            <small> / {of}</small>
          </span>
        )}
      </div>
      <p className="summary">
        <Prose text={summary} {...{ field, figures, at }} />
      </p>
      {analyst !== "built-in" && (
        <small>
          Written by {analyst.replace("model:", "")}.{" "}
          {withheld > 0 && `${count(withheld, "claim")} failed the check and had to be withheld.`}
        </small>
      )}
    </header>
  );
}

function Finding({ point, at }: { point: Point; at: Given }) {
  const { field, figures, quotes, statement, score } = point;
  const unsaid = figures.filter(
    (one) => !statement.includes(unsigned(one.text)) && one.text !== "n/a",
  );
  return (
    <li className="finding">
      <div className="row">
        <h3 className="grow">
          <Tie to={{ ...at, field }}>{point.title}</Tie>
        </h3>
        {score === null ? (
          <Badge tone={TONES[point.stance]}>{words(point.stance)}</Badge>
        ) : (
          <Tie to={{ ...at, field: field.replace(".findings.", ".parts.") }} className="row part">
            <progress value={score} max={100} className={TONES[point.stance]} aria-hidden />
            <b className="number">{score}</b>
          </Tie>
        )}
      </div>
      <p>
        <Prose text={statement} {...{ field, figures, at }} />
      </p>
      {unsaid.length > 0 && (
        <small className="row wrap figures">
          {unsaid.map((one) => (
            <span key={one.field}>
              {one.label} <Tie to={{ ...at, field: one.field }}>{one.text}</Tie>
            </span>
          ))}
        </small>
      )}
      {quotes.map((one) => (
        <Tie key={one.field} to={{ ...at, field: one.field }} className="quote">
          <span>{one.text.replaceAll(" | ", "\u2003")}</span>
        </Tie>
      ))}
    </li>
  );
}

function Findings({ title, points, at }: { title?: string; points: Point[]; at: Given }) {
  if (!points.length) return null;
  return (
    <div>
      {title && <p className="eyebrow group">{title}</p>}
      <ul className="findings">
        {points.map((point) => (
          <Finding key={point.field} point={point} at={at} />
        ))}
      </ul>
    </div>
  );
}

export function Lens(props: { opinion: Opinion; at: Given; wide?: boolean; of?: number }) {
  const { opinion, at } = props;
  return (
    <section className={`card opinion ${props.wide ? "wide" : ""}`} aria-label={opinion.title}>
      <Heading opinion={opinion} at={at} of={props.of ?? 100} />
      <div>
        <Findings points={opinion.points} at={at} />
        <Findings title="Strengths" points={opinion.strengths} at={at} />
        <Findings title="Risks" points={opinion.risks} at={at} />
      </div>
    </section>
  );
}

export function Scanner(props: { opinion: Opinion; at: Given }) {
  return <Lens {...props} wide of={600} />;
}
