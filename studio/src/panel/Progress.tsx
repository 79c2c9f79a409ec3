import { RotateCw } from "lucide-react";
import { Link } from "wouter";
import { type Grid, type Run, useAction } from "../api";
import { Button, count, dollars } from "../ui";
import { isUnfinished } from "./runs";

/** A run that is under way, or that ended with something left to do. */
export function Progress({ grid, onRetry }: { grid: Grid; onRetry: (run: Run) => void }) {
  const { run, counts, cells } = grid;
  const cancel = useAction("panel.cancel");
  const done = Object.values<number>(counts).reduce((sum, one) => sum + one, 0);
  const asked = run.order.questions[0]?.text;
  const tally = `${done.toLocaleString("en-US")} of ${count(cells, "cell")}`;
  if (run.status === "running") {
    return (
      <div className="row run-bar accent">
        <b className="clip">{asked ? `Asking “${asked}”` : "Analyzing"}</b>
        <progress value={done} max={cells} aria-label="Cells done" />
        <span className="grow" role="status">
          {tally}
          {run.model && run.usage.cost_usd !== null && ` · ${dollars(run.usage.cost_usd)} so far`}
        </span>
        <Button
          busy={cancel.isPending || cancel.isSuccess}
          onClick={() => cancel.mutate({ run: run.run_id })}
        >
          Cancel
        </Button>
      </div>
    );
  }
  if (!grid.is_final) {
    return <div className="row run-bar plain">Reading this run for the first time: {tally}</div>;
  }
  if (!isUnfinished(run)) return null;
  const left = [
    counts.failed && `${count(counts.failed, "cell")} failed`,
    !counts.failed &&
      grid.unsummarized &&
      `${count(grid.unsummarized, "summary", "summaries")} failed`,
    done < cells && `${count(cells - done, "cell")} not reached`,
  ].filter(Boolean);
  const ending = { cancelled: "Canceled", stopped: "Stopped at the spending cap" };
  return (
    <div className={`row run-bar ${run.status === "failed" ? "bad" : "warn"}`}>
      <b>{ending[run.status as keyof typeof ending] ?? "Not finished"}</b>
      <span className="grow clip" role="status">
        {left.join(", ")}
        {asked && ` for “${asked}”`}
      </span>
      <Link href={`/runs/${run.run_id}`}>See the run</Link>
      <Button icon={RotateCw} onClick={() => onRetry(run)}>
        {counts.failed ? "Retry" : "Finish"}
      </Button>
    </div>
  );
}
