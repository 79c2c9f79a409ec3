import { useApi } from "../api";
import { Badge, Loaded, when, words } from "../ui";

export function Log({ deal }: { deal: string }) {
  return (
    <Loaded query={useApi("portfolio.log", { deal })} what="the audit log">
      {(entries) => (
        <div className="stack">
          <p className="muted">
            The latest {entries.length} actions, newest first. None can be changed or deleted.
          </p>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: so that keys can scroll it */}
          <section className="card pf-table" tabIndex={0} aria-label="Audit log">
            <table className="table">
              <thead>
                <tr>
                  <th>When</th>
                  <th>Who</th>
                  <th colSpan={2}>What</th>
                </tr>
              </thead>
              <tbody>
                {entries.map((one) => (
                  <tr key={one.id}>
                    <td className="muted pf-tight">{when(one.at)}</td>
                    <td>{one.actor}</td>
                    <td className="pf-tight">
                      <Badge>{words(one.action)}</Badge>
                    </td>
                    <td>{one.summary}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </section>
        </div>
      )}
    </Loaded>
  );
}
