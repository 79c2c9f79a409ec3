import { FileSpreadsheet, FileText } from "lucide-react";
import { Activity, useState } from "react";
import { Link } from "wouter";
import { type DealFile, type Effects, useAction, useApi } from "../api";
import { Badge, Button, Loaded, toast, when } from "../ui";
import { Ask } from "./Ask";
import { useActor } from "./actor";
import { toastEffects } from "./Outcome";
import { Reading } from "./Reading";
import { TagChoice } from "./TagChoice";
import { Uploads } from "./Uploads";
import { dealPath, inStudio, TagBadge } from "./wording";

export function Files({ deal, files, file }: { deal: string; files: DealFile[]; file?: string }) {
  return (
    <Loaded query={useApi("files.rules", {}, { fixed: true })} what="the files">
      {(rules) => (
        <>
          {/* Hidden and not removed, so that what was refused is still listed on return. */}
          <Activity mode={file ? "hidden" : "visible"}>
            <Uploads deal={deal} rules={rules} />
          </Activity>
          {file && <Reading key={file} deal={deal} file={Number(file)} rules={rules} />}
          {!file && files.length > 0 && <FileTable files={files} />}
        </>
      )}
    </Loaded>
  );
}

function FileTable({ files }: { files: DealFile[] }) {
  return (
    <div className="card pf-table">
      <table className="table" aria-label="Files">
        <thead>
          <tr>
            <th>File</th>
            <th>Tag</th>
            <th colSpan={2}>State</th>
          </tr>
        </thead>
        <tbody>
          {files.toReversed().map((file) => (
            <tr key={file.id}>
              <th scope="row">
                <div className="row pf-file">
                  {file.kind === "sheet" ? <FileSpreadsheet size={18} /> : <FileText size={18} />}
                  <div>
                    <Link href={dealPath(file.deal, "files", file.id)} className="pf-name">
                      {file.name}
                    </Link>
                    <small>
                      File {file.id} · {file.ingested_by} · {when(file.ingested_at)}
                    </small>
                  </div>
                </div>
              </th>
              <td>
                <TagBadge tag={file.tag} />
              </td>
              <td>
                {file.status === "current" && "Counts"}
                {file.status === "withdrawn" && <Badge tone="warn">Withdrawn</Badge>}
                {file.status === "superseded" && <Badge>Replaced by {file.superseded_by}</Badge>}
              </td>
              <td className="number">
                <FileActions file={file} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function FileActions({ file }: { file: DealFile }) {
  const [by] = useActor();
  const [asking, setAsking] = useState<"retag" | "withdraw">();
  const which = { deal: file.deal, file: file.id, by };
  const restore = useAction("files.reread", {
    onDone: ([one]) =>
      one?.error
        ? toast(inStudio(one.error), "bad")
        : one && toastEffects({ ...one, notes: [`${file.name} counts again.`, ...one.notes] }),
  });
  return (
    <>
      <Button kind="ghost" label={`Retag ${file.name}`} onClick={() => setAsking("retag")}>
        Retag
      </Button>
      {file.status === "current" ? (
        <Button kind="ghost" label={`Withdraw ${file.name}`} onClick={() => setAsking("withdraw")}>
          Withdraw
        </Button>
      ) : (
        <Button
          kind="ghost"
          label={`Restore ${file.name}`}
          busy={restore.isPending}
          onClick={() => restore.mutate(which)}
        >
          Restore
        </Button>
      )}
      {asking && <Confirm file={file} asking={asking} onClose={() => setAsking(undefined)} />}
    </>
  );
}

function Confirm(props: { file: DealFile; asking: "retag" | "withdraw"; onClose: () => void }) {
  const { file, onClose } = props;
  const [by] = useActor();
  const [tag, setTag] = useState(file.tag);
  const which = { deal: file.deal, file: file.id, by };
  const onDone = (effects: Effects) => {
    toastEffects(effects);
    onClose();
  };
  const retag = useAction("files.retag", { quiet: true, onDone });
  const withdraw = useAction("files.withdraw", { quiet: true, onDone });
  return props.asking === "retag" ? (
    <Ask
      title={`Retag ${file.name}`}
      verb="Retag"
      action={retag}
      onClose={onClose}
      onSubmit={() => retag.mutate({ ...which, tag })}
    >
      <TagChoice legend="Tag" value={tag} onChange={setTag} />
      {tag === "mnpi" && <p className="notice warn">Approvals that rest on it become void.</p>}
    </Ask>
  ) : (
    <Ask
      title={`Withdraw ${file.name}`}
      verb="Withdraw"
      action={withdraw}
      onClose={onClose}
      onSubmit={() => withdraw.mutate(which)}
    >
      <p>
        It is kept but no longer counts, and a file that it replaced counts again. Approvals that
        need its figures become void, even if you restore it.
      </p>
    </Ask>
  );
}
