import { X } from "lucide-react";
import { useSyncExternalStore } from "react";
import { Button, Message, type Tone } from "./controls";

let shown: { id: number; text: string; tone: Tone }[] = [];
let count = 0;
let changed = () => {};

function dismiss(id: number) {
  shown = shown.filter((one) => one.id !== id);
  changed();
}

/** An error stays until it is dismissed. */
export function toast(text: string, tone: Tone = "good") {
  const id = ++count;
  shown = [...shown.filter((one) => one.text !== text).slice(-2), { id, text, tone }];
  changed();
  if (tone !== "bad") setTimeout(() => dismiss(id), 4000);
}

function subscribe(listener: () => void) {
  changed = listener;
  return () => {};
}

export function Toasts() {
  return (
    <div className="toasts" aria-live="polite">
      {useSyncExternalStore(subscribe, () => shown).map(({ id, text, tone }) => (
        <div key={id} className={`toast ${tone}`}>
          <span className="grow">
            <Message text={text} />
          </span>
          <Button kind="ghost" icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
