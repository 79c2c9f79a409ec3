import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Input, Place, TieOut } from "../api";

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
    numbers.map((n) => <Fact key={n} input={tie.inputs[n] as Input} {...choice} />);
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
            const key = `${figure.label}:${figure.formula}:${figure.text}`;
            if (isAlone) return <div key={key}>{body}</div>;
            return (
              <details key={key} className="step" open={!n && !isQuote && figure.inputs.length < 7}>
                <summary className="row">
                  <ChevronRight size={13} />
                  <span className="grow">{figure.label}</span>
                  <b className="number">{figure.text}</b>
                </summary>
                {body}
              </details>
            );
          })}
        </div>
      )}
      {!isQuote && quotes}
    </>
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
