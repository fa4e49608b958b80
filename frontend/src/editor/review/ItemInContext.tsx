import type { Item, Schema } from "../../api/types";
import { quoteOf, Quotes } from "../../components/Quotes";
import { labelName } from "../../pages/labels";
import { t } from "../../i18n";
import { isLink, isSpan } from "../model/annotation";

const CONTEXT = 4;

interface ItemProps {
  item: Item;
  /** Finds a link's ends. */
  find: (id: string) => Item | undefined;
  schema: Schema;
  characters: string[];
}

/** An item that may not be on the sheet, in words. */
export function ItemInContext({ item, find, schema, characters }: ItemProps) {
  const spans = isLink(item) ? [item.source, item.target].flatMap((id) => (id && find(id)) || []) : [item];
  const margin = isLink(item) ? 0 : CONTEXT;
  const quotes = spans.map((span) => {
    if (!isSpan(span))
      return {
        start: 0,
        end: 0,
        before: "",
        words: `${labelName(schema, span.kind, span.type)} ${t.editor.noTrigger}`,
        after: "",
      };
    return quoteOf(characters, span.start, span.end, margin);
  });
  const more = [
    item.details?.value,
    ...Object.entries(item.attributes ?? {}).map(([name, value]) => `${name}: ${String(value)}`),
  ];
  return (
    <>
      <b>{labelName(schema, item.kind, item.type)}</b> <Quotes quotes={quotes} />{" "}
      {more.filter((own) => own != null).join(" · ")}
    </>
  );
}
