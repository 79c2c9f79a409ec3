import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Shown, type ShownEntry, type ShownSection, useApi } from "../api";
import { Tie } from "../tieout/Tie";
import { Badge, Button, count, Loaded } from "../ui";
import { Value } from "./Value";

interface Where {
  run: string;
  step: string;
}

/** A step's output, or the members of one of its entries. */
export function Pages({ run, step, within = "" }: Where & { within?: string }) {
  const [page, setPage] = useState(0);
  const query = useApi("runs.output", { run, step, page, within }, { fixed: true, keep: true });
  return (
    <Loaded query={query} what="the output">
      {({ shape, total, pages, entries, data, state }) => (
        <>
          <div className="row muted">
            <span className="grow">
              {within
                ? `Made of ${count(total, "entry", "entries")}`
                : shape
                  ? `${shape.join(" × ")} from ${step}${total ? "" : ", as nothing was kept"}`
                  : Array.isArray(data)
                    ? `${count(total, "record")} from ${step}`
                    : `From ${step}`}
            </span>
            {pages > 1 && (
              <>
                Page {page + 1} of {pages}
                <Button
                  icon={ChevronLeft}
                  label="Previous page"
                  disabled={!page}
                  onClick={() => setPage(page - 1)}
                />
                <Button
                  icon={ChevronRight}
                  label="Next page"
                  disabled={page + 1 === pages}
                  onClick={() => setPage(page + 1)}
                />
              </>
            )}
          </div>
          {shape ? (
            <ul className="output-entries">
              {entries.map((entry) => (
                <Entry
                  key={entry.place}
                  {...{ run, step, entry }}
                  isOnly={!within && total === 1}
                />
              ))}
            </ul>
          ) : (
            <Value value={data} />
          )}
          {Object.keys(state).length > 0 && (
            <>
              <h3 className="eyebrow">Shared state</h3>
              <Value value={state} />
            </>
          )}
        </>
      )}
    </Loaded>
  );
}

function Entry({ entry, isOnly, ...where }: Where & { entry: ShownEntry; isOnly: boolean }) {
  const [isOpen, setOpen] = useState(isOnly);
  const detail = useApi("runs.entry", isOpen ? { ...where, place: entry.place } : null, {
    fixed: true,
  });
  return (
    <li>
      <div className="output-head">
        <button
          type="button"
          className="row"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight size={14} />
          <b>{entry.label}</b>
          <span className="muted clip">{entry.company}</span>
          {entry.rank && <Badge tone="accent">#{entry.rank}</Badge>}
          {entry.status !== "ok" && (
            <Badge tone={entry.status === "failed" ? "bad" : "plain"}>{entry.status}</Badge>
          )}
        </button>
        <Figures where={where} figures={entry.headline} className="output-headline" />
      </div>
      {entry.reason && <p className="muted output-within">{entry.reason}</p>}
      {isOpen && (
        <div className="stack output-within">
          <Loaded query={detail} what={entry.label}>
            {({ sections, members }) => (
              <>
                {sections.map((section, at) => (
                  <Section key={at} where={where} section={section} isOpen={!at} />
                ))}
                {members > 0 && <Pages {...where} within={entry.place} />}
              </>
            )}
          </Loaded>
        </div>
      )}
    </li>
  );
}

function Section({
  where,
  section,
  isOpen,
}: {
  where: Where;
  section: ShownSection;
  isOpen: boolean;
}) {
  return (
    <details open={isOpen}>
      <summary>
        <b>{section.title}</b> <small>{section.analyst?.replace("model:", "")}</small>
      </summary>
      <div className="stack">
        {section.summary && <p className="output-prose">{section.summary}</p>}
        {section.points.map((point) => (
          <div
            key={point.address ?? point.title}
            className="output-point"
            data-stance={point.stance}
          >
            <p>
              <b>
                <Tied where={where} address={point.address}>
                  {point.title}
                </Tied>
              </b>{" "}
              {point.stance && <span className="unseen">{point.stance}:</span>}
              {point.statement}
            </p>
            <Figures where={where} figures={point.figures} />
            {point.quotes.map((one) => (
              <blockquote key={one.address} className="output-quote">
                <Tied where={where} address={one.address}>
                  {one.text}
                </Tied>
              </blockquote>
            ))}
          </div>
        ))}
        <Figures where={where} figures={section.figures} />
      </div>
    </details>
  );
}

function Figures({
  where,
  figures,
  className = "output-figures",
}: {
  where: Where;
  figures: Shown[];
  className?: string;
}) {
  if (!figures.length) return null;
  return (
    <dl className={className}>
      {figures.map((one) => (
        <div key={one.address ?? one.label} title={one.note ?? one.label}>
          <dt>{one.label}</dt>
          <dd>
            <Tied where={where} address={one.address}>
              {one.text}
            </Tied>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Tied({
  where,
  address,
  children,
}: {
  where: Where;
  address: string | null;
  children: ReactNode;
}) {
  return address ? (
    <Tie to={{ kind: "filing", ...where, field: address }}>{children}</Tie>
  ) : (
    children
  );
}
