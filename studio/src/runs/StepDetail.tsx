import "./output.css";
import { ChevronLeft, ChevronRight, Hourglass, ScrollText } from "lucide-react";
import { useState } from "react";
import { type RunPage, useApi } from "../api";
import { Button, count, Empty, Loaded, Notice } from "../ui";
import { Entries } from "./Entries";
import { stepStatus } from "./status";
import { Value } from "./Value";

/** With no step, it is of the whole run. */
interface Part {
  run: RunPage;
  step: string | null;
}

export function StepOutput({ run, step }: Part) {
  const id = step ?? run.last_step;
  const report = id ? stepStatus(run, id) : undefined;
  const hasOutput = run.steps.some((one) => one.step_id === id && one.status === "completed");
  const error = step ? report?.error : run.error;
  return (
    <>
      {error && <Notice tone="bad" text={error} />}
      {report?.warnings.map((text) => (
        <Notice key={text} tone="warn" text={text} />
      ))}
      {id && hasOutput ? (
        <Pages key={`${run.run_id} ${id}`} run={run.run_id} step={id} />
      ) : (
        <Empty icon={Hourglass} title={run.is_live ? "No output yet" : "No output"}>
          {!step
            ? "The result appears here when the run is completed. Choose a step to see its own."
            : !report
              ? "This step was not in the run. Run the workflow again."
              : run.is_live
                ? "It appears here when the step is completed."
                : report.status === "skipped"
                  ? "The run took another branch."
                  : "The step did not finish. Resume the run to go on with it."}
        </Empty>
      )}
    </>
  );
}

function Pages({ run, step }: { run: string; step: string }) {
  const [page, setPage] = useState(0);
  const query = useApi("runs.output", { run, step, page }, { fixed: true, keep: true });
  return (
    <Loaded query={query} what="the output">
      {({ shape, total, pages, entries, data, state }) => (
        <>
          <div className="row muted">
            <span className="grow">
              {step}:{" "}
              {shape
                ? `${shape.join(" × ")}${total ? "" : ", as nothing was kept"}`
                : Array.isArray(data)
                  ? count(total, "record")
                  : "data"}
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
          {shape ? <Entries {...{ run, step, entries }} /> : <Value value={data} />}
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

export function StepLog({ run, step }: Part) {
  const query = useApi("runs.log", { run: run.run_id, step }, { poll: () => run.is_live && 1000 });
  return (
    <Loaded query={query} what="the log">
      {(events) =>
        events.length ? (
          <ol className="output-log">
            {events.map((one, at) => (
              <li key={at} data-kind={one.kind}>
                <time>{new Date(one.time).toLocaleTimeString("en-GB")}</time>
                <span>
                  {one.step_id !== step && <b>{one.step_id} </b>}
                  {!one.step_id && <b>Run {one.kind}. </b>}
                  {one.message}
                </span>
              </li>
            ))}
          </ol>
        ) : (
          <Empty icon={ScrollText} title="Nothing logged">
            A step's notes, warnings and retries appear here.
          </Empty>
        )
      }
    </Loaded>
  );
}
