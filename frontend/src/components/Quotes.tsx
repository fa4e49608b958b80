import { Fragment } from "react";
import { Link } from "wouter";

import type { Quote } from "../api/types";

/** A span in its context, or a link's two ends. */
export function Quotes({ quotes }: { quotes: Quote[] }) {
  return (
    <span className="quotes" lang="zh-Hans">
      {quotes.map(({ before, words, after }, index) => (
        <Fragment key={index}>
          {index > 0 && <b> → </b>}
          {before}
          <mark>{words}</mark>
          {after}
        </Fragment>
      ))}
    </span>
  );
}

/** Opens the document at the place. */
export function QuoteLink({
  project,
  document,
  quotes,
}: {
  project: number;
  document: number | null;
  quotes: Quote[];
}) {
  const at = quotes.map(({ start, end }) => `${start}-${end}`).join();
  if (document === null) return <Quotes quotes={quotes} />;
  return (
    <Link href={`/projects/${project}/documents/${document}?at=${at}`}>
      <Quotes quotes={quotes} />
    </Link>
  );
}

export function quoteOf(characters: string[], start: number, end: number, margin: number) {
  const slice = (from: number, to: number) => characters.slice(Math.max(from, 0), to).join("");
  const cut = (isCut: boolean) => (isCut && margin > 0 ? "…" : "");
  return {
    start,
    end,
    before: cut(start > margin) + slice(start - margin, start),
    words: slice(start, end),
    after: slice(end, end + margin) + cut(end + margin < characters.length),
  };
}
