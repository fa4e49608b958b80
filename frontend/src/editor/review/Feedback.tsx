import type { Item, OpenDocument, Project } from "../../api/types";
import { t } from "../../i18n";
import { codePoints } from "../model/offsets";
import { ItemInContext } from "./ItemInContext";

/** What a reviewer has said of this person's work, and made of it. */
export function Feedback({ project, document }: { project: Project; document: OpenDocument }) {
  const { changes, is_shared, standing } = document;
  const remark = standing === "returned" && document.comments.findLast(({ addressee }) => addressee);
  const shown = (item: Item) => (
    <ItemInContext
      item={item}
      find={(id) => changes?.spans.find((own) => own.id === id)}
      schema={project.schema}
      characters={characters}
    />
  );
  const count = changes?.changes.length ?? 0;
  const characters = count ? codePoints(document.text) : [];
  return (
    <>
      {remark && (
        <p className="banner remark">
          <b>{remark.author}</b> {remark.text}
        </p>
      )}
      {changes && !count && !is_shared && standing !== "returned" && <p className="banner">{t.review.unchanged}</p>}
      {count > 0 && (
        <details className="banner feedback" open>
          <summary>{is_shared ? t.review.notKept(count) : t.review.changes(count)}</summary>
          <ul tabIndex={0}>
            {changes?.changes.map(({ before, after }, index) => (
              <li key={index}>
                {!is_shared && !(before && after) && (
                  <span className="muted">{before ? t.review.removed : t.review.added} </span>
                )}
                {before && shown(before)}
                {before && after && <span className="muted"> {t.review.becomes} </span>}
                {after && shown(after)}
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
