/** The pane for a deal's KPI, an approval of one, and a place in one of its files. */
import "./deal.css";
import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type KpiCard, type Name, type Args, queryOf, useApi } from "../api";
import { kindOf } from "../portfolio/Figures";
import { day, KpiState, Said, StateBadge, sentence } from "../portfolio/wording";
import { Loaded, Notice } from "../ui";
import { MemoView } from "./MemoView";
import { SheetView } from "./SheetView";
import type { Target } from "./Tie";

interface Place {
  file_id: number;
  figure?: string;
  cell?: string;
  start?: number;
  end?: number;
}

/** What the view beside the pane has loaded already is not worked out again. */
function useLoaded<N extends Name>(name: N, args: Args<N>) {
  return useQuery({ ...queryOf(name, args), refetchOnMount: (query) => query.state.isInvalidated });
}

export function KpiSource({ target }: { target: Target }) {
  const { deal = "", period = "", as_of = "", name } = target;
  return (
    <Loaded query={useLoaded("portfolio.kpis", { deal, period, as_of })} what="the KPI">
      {({ kpis }) => {
        const kpi = kpis.find((one) => one.name === name);
        if (!kpi) return <Notice tone="bad" text={`There is no KPI ${name}. Choose another.`} />;
        return (
          <CalcCard key={kpi.fingerprint} deal={deal} kpi={kpi}>
            {!kpi.reason && <KpiState kpi={kpi} />}
          </CalcCard>
        );
      }}
    </Loaded>
  );
}

export function ApprovalSource({ target }: { target: Target }) {
  const { deal = "", number } = target;
  return (
    <Loaded query={useApi("portfolio.approval", { deal, number: Number(number) })} what="the KPI">
      {({ approval, kpi }) => (
        <CalcCard key={approval.id} deal={deal} kpi={kpi}>
          <StateBadge state={approval.state} />
          <small>
            {approval.reason ? sentence(approval.reason) : `by ${approval.by}, ${day(approval.at)}`}
          </small>
        </CalcCard>
      )}
    </Loaded>
  );
}

export function FileSource({ target }: { target: Target }) {
  const { deal = "", figure, cell } = target;
  const [file_id, start, end] = [target.file_id, target.start, target.end].map((n) => Number(n ?? 0));
  const place = { file_id: file_id ?? 0, figure, cell, start, end };
  return (
    <Loaded query={useLoaded("portfolio.deal", { deal })} what="the file">
      {({ company, files }) => {
        const file = files.find((one) => one.id === file_id);
        return (
          <>
            <header className="pane-head">
              <span className="eyebrow">{company}</span>
              <h2 className="clip">{file?.name}</h2>
            </header>
            <Source deal={deal} place={place} isMemo={file?.kind === "memo"} />
          </>
        );
      }}
    </Loaded>
  );
}

function Source({ deal, place, isMemo }: { deal: string; place: Place; isMemo: boolean }) {
  const { file_id: file, figure, cell, start, end } = place;
  const key = JSON.stringify(place);
  if (isMemo) return <MemoView key={key} deal={deal} file={file} start={start} end={end} />;
  return <SheetView key={key} deal={deal} file={file} figure={figure} cell={cell} />;
}

function CalcCard({ deal, kpi, children }: { deal: string; kpi: KpiCard; children: ReactNode }) {
  const places = kpi.inputs.map(({ file_id, handle }) => ({ file_id, figure: handle }));
  // A trend's value is its last point.
  const [place, setPlace] = useState<Place | undefined>(places.at(kpi.points.length ? -1 : 0));
  return (
    <>
      <header className="pane-head">
        <span className="eyebrow">{[kpi.label, kpi.period].filter(Boolean).join(" · ")}</span>
        <div className="row wrap">
          <h2 className="calc-value">{kpi.text}</h2>
          <span className="muted">{kpi.exact}</span>
          {children}
        </div>
      </header>
      <div className="pane-body stack calc-working">
        <p className="calc-formula">
          {kpi.reason ? <Said text={sentence(kpi.reason)} /> : `= ${kpi.formula}`}
        </p>
        {kpi.flags.map(({ message, spot }) => (
          <p key={message} className="notice warn pf-flag">
            <TriangleAlert size={14} />
            <span>
              {message}{" "}
              {spot && (
                <button type="button" className="calc-link" onClick={() => setPlace(spot)}>
                  See where it is stated
                </button>
              )}
            </span>
          </p>
        ))}
        <div className="calc-inputs">
          {kpi.inputs.map((one, at) => (
            <button
              key={`${one.file_id} ${one.handle}`}
              type="button"
              aria-pressed={place?.figure === one.handle && place.file_id === one.file_id}
              onClick={() => setPlace(places[at])}
            >
              <span className="clip">
                {one.label} <span className="muted">{kindOf({ ...one, currency: null })}</span>
              </span>
              <span className="muted clip">{one.period}</span>
              <span className="muted clip">
                {one.cell}
                {one.terms > 1 && ` + ${one.terms - 1} more`}
              </span>
              <b className="number">{one.text}</b>
            </button>
          ))}
        </div>
      </div>
      {place && <Source deal={deal} place={place} isMemo={!!place.end} />}
    </>
  );
}
