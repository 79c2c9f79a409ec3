import { FileText } from "lucide-react";
import { type Args, useApi } from "../api";
import { TagBadge } from "../portfolio/wording";
import { Loaded } from "../ui";

function showMark(text: HTMLElement | null) {
  const mark = text?.querySelector("mark");
  if (text && mark) text.scrollTop = mark.offsetTop - text.clientHeight / 3;
}

export function MemoView(props: Args<"files.passage">) {
  return (
    <Loaded query={useApi("files.passage", props)} what="the memo">
      {({ file, lines, is_whole }) => (
        <>
          <div className="row source-bar">
            <FileText size={14} />
            <b className="clip">{file.name}</b>
            <TagBadge tag={file.tag} />
            {!is_whole && <small>Part of a long memo</small>}
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: so that keys can scroll it */}
          <section className="memo" ref={showMark} tabIndex={0} aria-label={file.name}>
            {lines.map(({ level, before, marked, after }, at) => (
              <p key={at} data-level={level ? Math.min(level, 2) : undefined}>
                {before}
                {marked && <mark>{marked}</mark>}
                {after}
              </p>
            ))}
          </section>
        </>
      )}
    </Loaded>
  );
}
