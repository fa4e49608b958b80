import type { Kind, Preview, Schema } from "../../api/types";
import { codePoints } from "../../editor/model/offsets";
import { t } from "../../i18n";
import { labelName } from "../labels";

type Shown = Preview["first"][number];

export function FirstDocuments({ schema, documents }: { schema: Schema; documents: Shown[] }) {
  return (
    documents.length > 0 && (
      <ul className="first-documents" aria-label={t.import.first} tabIndex={0}>
        {documents.map((document, index) => (
          <li key={index}>
            <strong>{document.name}</strong>{" "}
            <small>
              {Object.entries(document.meta)
                .filter(([, value]) => value !== document.name)
                .map((pair) => pair.join(": "))
                .join(" · ")}
            </small>
            <Marked schema={schema} document={document} />
          </li>
        ))}
      </ul>
    )
  );
}

/** Of spans that overlap, the first is shown. */
function Marked({ schema, document }: { schema: Schema; document: Shown }) {
  const characters = codePoints(document.opening);
  const pieces = [];
  let reached = 0;
  for (const { start, end, label } of document.spans.toSorted((a, b) => a.start - b.start)) {
    if (start < reached) continue;
    const [, kind = "", id = ""] = /^(\w+):(.*)$/s.exec(label) ?? [];
    pieces.push(
      characters.slice(reached, start).join(""),
      <mark key={start} data-kind={kind} title={labelName(schema, kind as Kind, id)}>
        {characters.slice(start, end).join("")}
      </mark>,
    );
    reached = end;
  }
  return (
    <p>
      {pieces}
      {characters.slice(reached).join("")}
    </p>
  );
}
