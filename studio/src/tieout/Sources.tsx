import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Input, Place, TieOut, Working } from "../api";

interface Choice {
  shown: Place | null;
  onShow: (place: Place) => void;
}

export function samePlace(a: Place, b: Place | null): boolean {
  return a.document === b?.document && a.start === b.start && a.text === b.text;
}

/** The working: each figure's formula over its inputs, then the quotes. Each opens its place. */
export function Sources({ tie, ...choice }: { tie: TieOut } & Choice) {
  const worked = new Set(tie.working.flatMap((one) => one.inputs));
  const inputs = (numbers: number[]) =>
    [...new Set(numbers)].map((n) => <Fact key={n} input={tie.inputs[n] as Input} {...choice} />);
  const loose = [...tie.inputs.keys()].filter((n) => !worked.has(n));
  const isAlone = tie.working.length === 1 && tie.working[0]?.label === tie.title;
  const isQuote = !!tie.first && !tie.first.element;
  const quotes = tie.quotes.length > 0 && (
    <div>
      <h3 className="eyebrow">Quotes</h3>
      {tie.quotes.map((quote) => (
        <Pick key={`${quote.document}:${quote.start}:${quote.end}`} place={quote} {...choice}>
          <q className="grow clip">{quote.text}</q>
          <small>{quote.label}</small>
        </Pick>
      ))}
    </div>
  );
  return (
    <>
      {isQuote && quotes}
      {loose.length > 0 && <div>{inputs(loose)}</div>}
      {tie.working.length > 0 && (
        <div>
          {!isAlone && <h3 className="eyebrow">Working</h3>}
          {tie.working.map((figure, n) => {
            const body = (
              <>
                {figure.formula && <p className="formula">= {figure.formula}</p>}
                {figure.reason && figure.reason !== tie.reason && <small>{figure.reason}</small>}
                {inputs(figure.inputs)}
              </>
            );
            if (isAlone) return <div key={n}>{body}</div>;
            return (
              <Step key={n} figure={figure} opened={!n && !isQuote && figure.inputs.length < 7}>
                {body}
              </Step>
            );
          })}
        </div>
      )}
      {!isQuote && quotes}
    </>
  );
}

function Step(props: { figure: Working; opened: boolean; children: ReactNode }) {
  const [open, setOpen] = useState(props.opened);
  return (
    <details className="step" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="row">
        <ChevronRight size={13} />
        <span className="grow">{props.figure.label}</span>
        <b className="number">{props.figure.text}</b>
      </summary>
      {open && props.children}
    </details>
  );
}

function Fact({ input, ...choice }: { input: Input } & Choice) {
  const line = (
    <>
      <span className="grow clip">
        {input.label} <small>{input.period}</small>
      </span>
      <span className="number">{input.text}</span>
    </>
  );
  const [only, ...more] = input.places;
  if (only && !more.length) {
    return (
      <Pick place={only} {...choice}>
        {line}
      </Pick>
    );
  }
  return (
    <div className="sum">
      <div className="row source">{line}</div>
      {input.places.map((place) => (
        <Pick key={`${place.element}:${place.start}`} place={place} {...choice}>
          <span className="grow clip">{place.label}</span>
          <span className="number">{place.text}</span>
        </Pick>
      ))}
    </div>
  );
}

function Pick({ place, shown, onShow, children }: { place: Place; children: ReactNode } & Choice) {
  return (
    <button
      type="button"
      className="row source"
      aria-pressed={samePlace(place, shown)}
      onClick={() => onShow(place)}
    >
      {children}
    </button>
  );
}
