import { ChevronDown, ChevronUp, ExternalLink, FileQuestion } from "lucide-react";
import { useState } from "react";
import { type Args, type Place, type TieOut, useApi } from "../api";
import { Badge, Button, Empty, Loaded, Notice, sentence } from "../ui";
import { DocumentView } from "./DocumentView";
import { ModelCalls } from "./ModelCalls";
import { Sources, samePlace } from "./Sources";
import type { Target } from "./Tie";

/** A field of a filing's cell, or with no year, of a company's summary. */
export function FilingTie({ target }: { target: Target }) {
  const args = {
    ticker: target.ticker ?? "",
    year: Number(target.year) || null,
    field: target.field ?? "",
    run: target.run ?? "",
    step: target.step ?? "",
  };
  const query = useApi("tie.out", args, { fixed: !!args.run, keep: true });
  // The last source stays until the next has come, so that the pane does not blink.
  const [shown, setShown] = useState(args);
  const key = JSON.stringify(shown);
  if (!query.isPlaceholderData && key !== JSON.stringify(args)) setShown(args);
  return (
    <Loaded query={query} what="the source">
      {(tie) => <Traced key={key} tie={tie} args={shown} />}
    </Loaded>
  );
}

function Traced({ tie, args }: { tie: TieOut; args: Args<"tie.out"> }) {
  const [place, setPlace] = useState(tie.first);
  const isShort = (tie.text?.length ?? 0) < 30;
  const numbers = tie.inputs.flatMap((one) => one.places);
  const places = tie.first?.element ? [...numbers, ...tie.quotes] : [...tie.quotes, ...numbers];
  return (
    <>
      <header className="pane-head">
        <span className="eyebrow">
          {tie.ticker} · {tie.year ? `FY${tie.year}` : "All years"}
          {tie.analyst && ` · ${tie.analyst.replace("model:", "")} analyst`}
        </span>
        <h2 className={tie.title.length > 60 ? "long" : undefined}>
          {tie.title} {tie.text && isShort && <mark className="tied-value">{tie.text}</mark>}
          {tie.status !== "ok" && (
            <Badge tone={tie.status === "failed" ? "bad" : "plain"}>{tie.status}</Badge>
          )}
        </h2>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: so that the keyboard can scroll it */}
      <div className={`pane-body stack ${place ? "working" : ""}`} tabIndex={0}>
        {!isShort && <b>{tie.text}</b>}
        {tie.statement && <p>{tie.statement}</p>}
        {tie.reason && (
          <Notice tone={tie.status === "failed" ? "bad" : "plain"} text={sentence(tie.reason)} />
        )}
        <Sources tie={tie} shown={place} onShow={setPlace} />
        {tie.calls.length > 0 && <ModelCalls calls={tie.calls} args={args} />}
      </div>
      {place && <Filing place={place} places={places} onShow={setPlace} />}
    </>
  );
}

function Filing(props: { place: Place; places: Place[]; onShow: (place: Place) => void }) {
  const { place, places } = props;
  const at = places.findIndex((one) => samePlace(one, place));
  const step = (by: number) => props.onShow(places.at((at + by) % places.length) as Place);
  // Other numbers are underlined, but other quotes would drown the one that was asked for.
  const others = places.filter((one) => one.element && one.document === place.document);
  const marks = [place, ...(place.element ? others : [])].flatMap(({ start, end }) =>
    start === null || end === null ? [] : [{ start, end }],
  );
  return (
    <>
      <div className="row source-bar">
        <div className="grow">
          <div className="clip">{place.filing}</div>
          <small className="clip" title={place.element ?? undefined}>
            {place.element ?? place.label}
          </small>
        </div>
        {places.length > 1 && (
          <>
            <span className="muted number">
              {at + 1} of {places.length}
            </span>
            <Button
              kind="ghost"
              icon={ChevronUp}
              label="Previous source"
              onClick={() => step(-1)}
            />
            <Button kind="ghost" icon={ChevronDown} label="Next source" onClick={() => step(1)} />
          </>
        )}
        {place.url?.startsWith("http") && (
          <a className="button" href={place.url} target="_blank" rel="noreferrer">
            Original <ExternalLink size={13} />
          </a>
        )}
      </div>
      {place.start === null ? (
        <Empty icon={FileQuestion} title="This number has no place in the text">
          It comes from the filing’s XBRL data, which does not say where it is printed.
        </Empty>
      ) : (
        <DocumentView document={place.document} marks={marks} />
      )}
    </>
  );
}

/** A span of any stored text. */
export function PassageTie({ target }: { target: Target }) {
  const mark = { start: Number(target.start) || 0, end: Number(target.end) || 0 };
  return (
    <>
      <header className="pane-head">
        <span className="eyebrow">Passage</span>
        <h2>{target.title ?? "Source"}</h2>
      </header>
      <DocumentView document={target.document ?? ""} marks={[mark]} />
    </>
  );
}
