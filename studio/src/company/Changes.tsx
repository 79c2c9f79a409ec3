import type { CompanyPage, Redline } from "../api";
import { type Given, Tie } from "../tieout/Tie";
import { Badge, Notice, words } from "../ui";

// A new risk is no good news, though its words are green.
const TONES = {
  added: "bad",
  dropped: "plain",
  reworded: "warn",
  restated: "warn",
  split: "plain",
} as const;

export function Changes({ page, at }: { page: CompanyPage; at: Given }) {
  const since = `FY${page.year - 1}`;
  return (
    <>
      <Group
        title={`Risk factors, against ${since}`}
        lines={page.risks}
        reason={page.risks_reason}
        none="No risk factor was added, dropped or materially reworded."
        at={at}
      />
      <Group
        title={`Figures printed differently from ${since}`}
        lines={page.restated}
        reason={page.restated_reason}
        none="Every earlier figure that Tieout reads is printed as it was."
        at={at}
      />
    </>
  );
}

function Group(props: {
  title: string;
  lines: Redline[];
  reason: string | null;
  none: string;
  at: Given;
}) {
  return (
    <section className="card stack changes">
      <h2>{props.title}</h2>
      {props.reason ? (
        <Notice text={`Not compared: ${props.reason.replace(/\.$/, "")}.`} />
      ) : (
        !props.lines.length && <p className="muted">{props.none}</p>
      )}
      {props.lines.map((line) => (
        <Change key={line.field} line={line} at={props.at} />
      ))}
    </section>
  );
}

/** Struck words open last year's filing, and the rest this year's. */
function Change({ line, at }: { line: Redline; at: Given }) {
  const isTitle = line.kind === "added" || line.kind === "dropped";
  return (
    <article className={`change ${line.kind}`}>
      <Badge tone={TONES[line.kind]}>{words(line.kind)}</Badge>
      <div>
        {!isTitle && <h3>{line.title}</h3>}
        <p className="redline">
          {line.stretches.map(({ side, text }, n) => (
            <span key={n}>
              <Tie to={{ ...at, field: `${line.field}.${side === "before" ? side : "after"}` }}>
                {side === "before" ? (
                  <del>{text}</del>
                ) : side === "after" ? (
                  <ins>{text}</ins>
                ) : (
                  text
                )}
              </Tie>{" "}
            </span>
          ))}
        </p>
      </div>
    </article>
  );
}
