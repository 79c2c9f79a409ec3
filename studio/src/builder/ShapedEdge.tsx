import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps } from "@xyflow/react";
import type { Outline } from "../api";
import { useEditing } from "./editing";
import type { Point } from "./graph";

export type Wire = Edge<{ input: string; bends: Point[] }, "shaped">;

function shapeOf(outline?: Outline): string {
  if (outline?.shape) return `${outline.at_most ? "up to " : ""}${outline.shape.join(" × ")}`;
  return outline?.kind === "grid" || outline?.kind === "data" ? outline.kind : "";
}

/** An edge with what it will carry: companies × years, or plain data. */
export function ShapedEdge({ source, sourceX, sourceY, targetX, targetY, data }: EdgeProps<Wire>) {
  const points = [{ x: sourceX, y: sourceY }, ...(data?.bends ?? []), { x: targetX, y: targetY }];
  const curves = points.slice(1).map((to, at) => {
    const from = points[at] ?? to;
    const pull = Math.max((to.y - from.y) / 2, to.y < from.y ? 80 : 0);
    return `C${from.x},${from.y + pull} ${to.x},${to.y - pull} ${to.x},${to.y}`;
  });
  const head = `m-4,-10 l4,5 l4,-5`;
  const next = points[1] ?? { x: targetX, y: targetY };
  const { review, run } = useEditing();
  const ran = run?.is_edited ? null : run?.steps.find((one) => one.step_id === source)?.shape;
  const shape = ran?.join(" × ") ?? shapeOf(review?.gives[source]);
  return (
    <>
      <BaseEdge path={`M${sourceX},${sourceY} ${curves.join(" ")} ${head}`} />
      {shape && (
        <EdgeLabelRenderer>
          <span
            className="builder-shape"
            style={{ left: (sourceX + next.x) / 2, top: (sourceY + next.y) / 2 - 2 }}
          >
            {shape}
          </span>
        </EdgeLabelRenderer>
      )}
    </>
  );
}
