import { type KpiCard, useAction } from "../api";
import { Badge, count, Field, toast } from "../ui";
import { Ask } from "./Ask";
import { useActor } from "./actor";
import type { Scope } from "./Kpis";

export function Approve(props: {
  scope: Scope;
  kpis: KpiCard[];
  onDone: () => void;
  onClose: () => void;
}) {
  const [by, setBy] = useActor();
  const approve = useAction("portfolio.approve", {
    quiet: true,
    onDone: ({ approved, skipped }) => {
      toast(`Approved ${count(approved, "KPI")}.`);
      for (const [name, why] of Object.entries(skipped)) toast(`Skipped ${name}: ${why}.`, "bad");
      props.onDone();
      props.onClose();
    },
  });
  const shown = Object.fromEntries(props.kpis.map((kpi) => [kpi.name, kpi.fingerprint]));
  return (
    <Ask
      title="Approve for LP pages"
      verb={`Approve ${count(props.kpis.length, "KPI")}`}
      action={approve}
      onClose={props.onClose}
      onSubmit={(form) =>
        approve.mutate({ ...props.scope, shown, by, days: Number(form.get("days")) })
      }
    >
      <p className="muted">You approve these very values. If one has changed, none is approved.</p>
      <table className="table pf-signing">
        <tbody>
          {props.kpis.map((kpi) => (
            <tr key={kpi.name}>
              <th scope="row">
                {kpi.label} {kpi.flags.length > 0 && <Badge tone="warn">Flagged</Badge>}
              </th>
              <td className="muted">{kpi.period}</td>
              <td className="number pf-value">{kpi.text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="pf-fields">
        <Field label="Approved by" hint="Recorded, not verified.">
          <input required maxLength={100} value={by} onChange={(e) => setBy(e.target.value)} />
        </Field>
        <Field label="Days that it stands">
          <input name="days" type="number" required min={1} max={3660} defaultValue={90} />
        </Field>
      </div>
    </Ask>
  );
}
