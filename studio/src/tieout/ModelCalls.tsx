import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { type Args, type ModelCall, useApi } from "../api";
import { count, dollars, Loaded, when, words } from "../ui";

/** What each call cost and, once it is opened, what was said. */
export function ModelCalls({ calls, args }: { calls: ModelCall[]; args: Args<"tie.out"> }) {
  const [wanted, setWanted] = useState(false);
  const query = useApi("tie.out", wanted ? { ...args, transcript: true } : null, { fixed: true });
  return (
    <div>
      <h3 className="eyebrow">Model {calls.length > 1 ? "calls" : "call"}</h3>
      {calls.map((call, n) => (
        <details key={call.key + call.time} className="step" onToggle={() => setWanted(true)}>
          <summary className="row">
            <ChevronRight size={13} />
            <span className="grow">
              {call.model} <small>{call.outcome !== "ok" && words(call.outcome)}</small>
            </span>
            <span className="number muted">
              {count(call.input_tokens + call.output_tokens, "token")} · {call.seconds.toFixed(1)} s
              · {call.cost_usd === null ? "price unknown" : dollars(call.cost_usd)}
            </span>
          </summary>
          {wanted && (
            <Loaded query={query} what="the transcript">
              {(tie) => (
                <div className="stack">
                  <small>{when(call.time)}</small>
                  {tie.calls[n]?.messages.map((message) => (
                    <Said key={message.content} by={message.role} text={message.content} />
                  ))}
                  <Said by="Reply, before it was checked" text={tie.calls[n]?.reply ?? ""} />
                </div>
              )}
            </Loaded>
          )}
        </details>
      ))}
    </div>
  );
}

function Said({ by, text }: { by: string; text: string }) {
  return (
    <div>
      <h4 className="eyebrow">{by}</h4>
      <pre>{text}</pre>
    </div>
  );
}
