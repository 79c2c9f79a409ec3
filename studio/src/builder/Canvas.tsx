import "@xyflow/react/dist/base.css";
import {
  Background,
  type Edge,
  type NodeChange,
  Panel,
  ReactFlow,
  useReactFlow,
} from "@xyflow/react";
import { Maximize, Minus, Network, Plus, Workflow } from "lucide-react";
import { type DragEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button, Empty } from "../ui";
import { DRAGGED, type Item, useEditing } from "./editing";
import * as g from "./graph";
import { sizeOf } from "./layout";
import { ShapedEdge, type Wire } from "./ShapedEdge";
import { StepNode, type StepNodeType } from "./StepNode";

const NODE_TYPES = { step: StepNode };
const EDGE_TYPES = { shaped: ShapedEdge };
const FIT = { maxZoom: 1, padding: "28px" } as const;
const IN_SIGHT = 7;

export function Canvas() {
  const editing = useEditing();
  const { graph, kinds, layout, selected, select, rewire } = editing;
  const flow = useReactFlow();
  const [held, setHeld] = useState(new Map<string, g.Point>());
  const [edgeId, setEdgeId] = useState("");
  const [opensWithSteps] = useState(graph.length > 0);
  const steps = new Map(graph.map(({ step }) => [step.step_id, step]));

  const nodes = graph.map(({ step }): StepNodeType => {
    const id = step.step_id;
    return {
      id,
      type: "step",
      data: { step },
      position: held.get(id) ?? layout.places.get(id) ?? { x: 0, y: 0 },
      selected: id === selected?.step.step_id && !edgeId,
      ariaLabel: `Step ${id}`,
      measured: sizeOf(step),
      ...sizeOf(step),
    };
  });
  const edges = graph.flatMap(({ step: { step_id: target }, inputs }) =>
    [...new Set(inputs)].flatMap((input): Wire[] => {
      const source = steps.get(g.sourceOf(input));
      if (!source) return [];
      const ports = g.portsOf(source, kinds);
      const id = `${input} ${target}`;
      const edge: Wire = {
        id,
        type: "shaped",
        source: source.step_id,
        sourceHandle: ports.find((port) => input.endsWith(`.${port}`)) ?? ports[0],
        target,
        selected: id === edgeId,
        ariaLabel: `From ${input} to ${target}`,
        data: {
          input,
          bends: held.size ? [] : (layout.bends.get(`${source.step_id} ${target}`) ?? []),
        },
      };
      return [edge];
    }),
  );

  // A long workflow in full would be too small to read, so it is the part around the selected step.
  const at = selected ? graph.indexOf(selected) : 0;
  const near = { ...FIT, nodes: nodes.slice(0, Math.max(at + 4, IN_SIGHT)).slice(-IN_SIGHT) };
  const frame = useEffectEvent(() => graph.length > 0 && flow.fitView(near));
  const laidOut = graph.filter(({ step }) => !step.position).length;
  const places = laidOut === graph.length ? JSON.stringify([...layout.places.values()]) : "";
  const before = useRef({ laidOut, places });
  useEffect(() => {
    const was = before.current;
    before.current = { laidOut, places };
    // Placing a step by hand must not move the canvas. The wait is for its new size.
    if (laidOut > was.laidOut || (places && places !== was.places)) setTimeout(frame, 50);
  }, [laidOut, places]);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    let isFirst = true; // it reports the size that the canvas has already
    const observer = new ResizeObserver(() => {
      if (!isFirst) setTimeout(frame, 50);
      isFirst = false;
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  function onNodesChange(changes: Iterable<NodeChange<StepNodeType>>) {
    for (const change of changes) {
      if (change.type === "select" && change.selected) select(change.id);
      if (change.type === "position" && change.position) {
        const moved = new Map([[change.id, change.position]]);
        setHeld(change.dragging ? moved : new Map());
        if (!change.dragging) editing.move(moved);
      }
    }
  }

  function onDelete(gone: { nodes: StepNodeType[]; edges: Edge[] }) {
    const [node, edge] = [gone.nodes[0], gone.edges[0]];
    if (node) rewire(g.without(graph, node.id));
    else if (edge) {
      rewire(
        g.withInputs(graph, edge.target, (old) => old.filter((one) => one !== edge.data?.input)),
      );
    }
    setEdgeId("");
  }

  function onDrop(event: DragEvent) {
    const text = event.dataTransfer.getData(DRAGGED);
    if (!text) return;
    event.preventDefault();
    const item: Item = JSON.parse(text);
    const zone = (event.target as HTMLElement).closest<HTMLElement>("[data-slot]")?.dataset;
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    if (zone && "entry" in item) editing.fill(zone.slot as g.Slot, item.entry, zone.step);
    else editing.add(item, { x: x - 132, y: y - 20 });
  }

  return (
    <ReactFlow<StepNodeType, Wire>
      ref={box}
      aria-label="Canvas"
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onNodesChange={onNodesChange}
      onEdgesChange={(changes) =>
        setEdgeId(
          [...changes].flatMap((one) => (one.type === "select" && one.selected ? one.id : []))[0] ??
            "",
        )
      }
      onPaneClick={() => select("")}
      onConnect={({ source, sourceHandle, target }) => {
        const step = steps.get(source);
        if (step)
          rewire(
            g.withInputs(graph, target, (old) => [...old, g.outlet(step, kinds, sourceHandle)]),
          );
      }}
      isValidConnection={({ source, target }) => source !== target}
      onDelete={onDelete}
      // Backspace on a button of the inspector must not delete the step.
      onBeforeDelete={async () => !document.activeElement?.closest("aside, dialog, header")}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED) && event.preventDefault()}
      onDrop={onDrop}
      deleteKeyCode={["Delete", "Backspace"]}
      multiSelectionKeyCode={null}
      selectionKeyCode={null}
      connectionRadius={60}
      nodeDragThreshold={4}
      minZoom={0.15}
      maxZoom={1.5}
      panOnScroll
      fitView={opensWithSteps}
      panActivationKeyCode={null}
      elevateNodesOnSelect={false}
      elevateEdgesOnSelect={false}
      fitViewOptions={near}
    >
      <Background gap={20} color="var(--line-strong)" />
      {!graph.length && (
        <div className="builder-blank">
          <Empty icon={Workflow} title="Add the first step">
            Click a step in the palette, or drag it here. Research starts with Input.
          </Empty>
        </div>
      )}
      <Panel position="bottom-left" className="builder-zoom">
        <Button kind="ghost" icon={Plus} label="Zoom in" onClick={() => flow.zoomIn()} />
        <Button kind="ghost" icon={Minus} label="Zoom out" onClick={() => flow.zoomOut()} />
        <Button
          kind="ghost"
          icon={Maximize}
          label="Fit to the window"
          onClick={() => flow.fitView(FIT)}
        />
        <Button kind="ghost" icon={Network} label="Lay out again" onClick={editing.tidy} />
      </Panel>
    </ReactFlow>
  );
}
