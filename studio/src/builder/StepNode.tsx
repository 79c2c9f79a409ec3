import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { Bot, Workflow } from "lucide-react";
import { StatusBadge, stepStatus } from "../runs/status";
import { words } from "../ui";
import { problemsOf, useEditing } from "./editing";
import { asData, type Data, names, portsOf, SLOTS, type Step, SUB_WORKFLOW } from "./graph";
import { iconOf, titleOf } from "./icons";
import { isReference } from "./values";

export type StepNodeType = Node<{ step: Step }, "step">;

function brief(value: unknown): string {
  if (typeof value !== "object" || !value) return String(value);
  return Object.values(value).slice(0, 12).map(brief).join(", ");
}

/** A number or a yes says little without its key. */
function summary(config: Data): string {
  const said = Object.entries(config).map(([key, one]) =>
    typeof one === "object" || (typeof one === "string" && !isReference(one))
      ? brief(one)
      : `${key} ${one}`,
  );
  return said.join(" · ").replace(/ · ([<>=!]+) · (value )?/, " $1 ");
}

export function StepNode({ id, data: { step } }: NodeProps<StepNodeType>) {
  const editing = useEditing();
  const kind = editing.kinds.get(step.type);
  const [Icon, ports] = [iconOf(kind), portsOf(step, editing.kinds)];
  const problems = problemsOf(editing, id);
  const ran = editing.run && stepStatus(editing.run, id);
  const config = asData(step.config);
  const isSlots = step.type === "slots";
  const note = isSlots
    ? `At most ${config.max_rounds ?? 3} rounds${config.exit_when ? `, until ${config.exit_when}` : ""}`
    : String(step.description || summary(config) || (kind?.description ?? "").replaceAll("`", ""));
  const fault = problems[0]?.replace(/^config\.|`/g, "") ?? ran?.error;
  const said = fault ?? ran?.warnings[0] ?? note;
  return (
    <div className="builder-step" data-status={ran?.status} data-faulty={Boolean(fault)}>
      <Handle
        type="target"
        position={Position.Top}
        className={kind?.starts ? "builder-unused" : ""}
      />
      <div className="row">
        <span className="builder-icon">
          <Icon size={15} />
        </span>
        <div className="grow">
          <div className="clip builder-id">{id}</div>
          <div className="clip builder-type">{titleOf(step.type)}</div>
        </div>
        <span className="row builder-badges">
          {problems.length > 1 && <span className="badge bad">{problems.length} faults</span>}
          {ran && <StatusBadge status={ran.status} />}
        </span>
      </div>
      {isSlots && (
        <div className="builder-slots">
          {SLOTS.map((slot) => (
            <div key={slot} data-slot={slot} data-step={id}>
              <span className="eyebrow">{words(slot)}</span>
              {names(config[slot]).map((entry, at) => (
                <Entry key={at} entry={entry} />
              ))}
              {!names(config[slot]).length && <small>Drop here</small>}
            </div>
          ))}
        </div>
      )}
      <p className="builder-note" title={said} data-warns={!fault && said !== note}>
        {said}
      </p>
      {ran?.status === "running" && ran.progress && (
        <progress
          aria-label={`Progress of ${id}`}
          value={Number(ran.progress[0])}
          max={Number(ran.progress[1])}
        />
      )}
      {ports.map((port, at) => (
        <Handle
          key={port}
          id={port}
          type="source"
          position={Position.Bottom}
          style={{ left: `${((at + 0.5) / ports.length) * 100}%` }}
        >
          {ports.length > 1 && <span className="builder-port">{port}</span>}
        </Handle>
      ))}
    </div>
  );
}

export function Entry({ entry }: { entry: string }) {
  const Icon = entry.startsWith(SUB_WORKFLOW) ? Workflow : Bot;
  return (
    <span className="builder-entry" title={entry}>
      <Icon size={12} />
      <span className="clip">{entry.replace(SUB_WORKFLOW, "")}</span>
    </span>
  );
}
