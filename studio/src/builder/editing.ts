/** What the canvas, the palette and the inspector share: the drawing, and the ways to change it. */
import { createContext, useContext, useMemo } from "react";
import type { DraftCheck, Palette, Result } from "../api";
import { useParam } from "../ui";
import * as g from "./graph";
import { layOut } from "./layout";

/** What is taken from the palette: a type of step, or an entry of a pool. */
export type Item = { type: string } | { entry: string };
export const DRAGGED = "application/x-tieout";

export function useDrawing(data: g.Data, set: (data: g.Data) => void, palette: Palette) {
  const kinds = useMemo(() => new Map(palette.steps.map((one) => [one.type, one])), [palette]);
  const graph = useMemo(() => g.wired(data, kinds), [data, kinds]);
  // Typing in a form moves nothing, so it must not wait for a layout.
  const outline = JSON.stringify(
    graph.map(({ step: { step_id, type, position, config }, inputs }) => ({
      step: { step_id, type, position, config: type === "slots" && config },
      inputs,
    })),
  );
  const layout = useMemo(() => layOut(JSON.parse(outline), kinds), [outline, kinds]);
  const [selectedId, select] = useParam("step");
  const [, setTab] = useParam("tab");
  /** Selects it, with its settings in view. */
  const open = (id: string) => {
    select(id);
    setTab("");
  };
  const selected = graph.find((one) => one.step.step_id === selectedId);
  const ids = graph.map((one) => one.step.step_id);
  const rewire = (next: g.Wired[]) => set(g.rewired(data, kinds, next));
  const changed = (change: (step: g.Step) => g.Step) =>
    graph.map((one) => ({ ...one, step: change(one.step) }));
  const edit = (step: g.Step) =>
    rewire(changed((one) => (one.step_id === step.step_id ? step : one)));

  /** Once one step has been placed, all keep their places. */
  const placed = (moved: Map<string, g.Point>) =>
    changed((step) => {
      const isTopSlots = !((data.steps ?? []) as g.Step[]).includes(step);
      const place = moved.get(step.step_id) ?? (!isTopSlots && layout.places.get(step.step_id));
      return place ? g.put(step, "position", rounded(place)) : step;
    });

  /** It follows the selected step, or else the last. */
  function add(item: Item, at?: g.Point, more: g.Data = {}) {
    const { type, ...rest } = "type" in item ? item : stepFor(item.entry);
    const step: g.Step = { step_id: g.freeName(type, ids), type, ...rest, ...more };
    const before = (selected ?? graph.at(-1))?.step;
    const inputs = before && !kinds.get(type)?.starts ? [g.outlet(before, kinds)] : [];
    const added = { step: g.put(step, "position", at && rounded(at)), inputs };
    rewire([...(at ? placed(new Map()) : graph), added]);
    open(step.step_id);
  }

  return {
    ...{ data, set, palette, kinds, graph, ids, layout, selected, select, open, rewire, edit, add },
    move: (moved: Map<string, g.Point>) => rewire(placed(moved)),
    tidy: () => rewire(changed((step) => g.put(step, "position", undefined))),
    /** Into the slots named, or those selected, or the last, or else new ones. */
    fill(slot: g.Slot, entry: string, id = selectedId) {
      const all = graph.map((one) => one.step).filter((step) => step.type === "slots");
      const step = all.find((one) => one.step_id === id) ?? all.at(-1);
      if (!step) return add({ type: "slots" }, undefined, { config: { [slot]: [entry] } });
      edit(g.withEntry(step, slot, entry));
      open(step.step_id);
    },
  };
}

const rounded = ({ x, y }: g.Point) => ({ x: Math.round(x), y: Math.round(y) });

function stepFor(entry: string) {
  return entry.startsWith(g.SUB_WORKFLOW)
    ? { type: "workflow", config: { name: entry.slice(g.SUB_WORKFLOW.length) } }
    : { type: "agent", config: { agent: entry } };
}

export type Editing = ReturnType<typeof useDrawing> & {
  review?: DraftCheck;
  run?: Result<"runs.show">;
};

export const EditingContext = createContext<Editing | null>(null);
export const useEditing = () => useContext(EditingContext) as Editing;

export function problemsOf({ review, ids }: Editing, id: string | null): string[] {
  const stepOf = (step: string | null) => (step !== null && ids.includes(step) ? step : null);
  return (review?.problems ?? [])
    .filter((one) => stepOf(one.step) === id)
    .map((one) => one.message);
}
