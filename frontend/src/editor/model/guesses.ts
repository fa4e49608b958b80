/** What a person most likely means, from the model's runners-up, or else from the document itself. */
import type { Item } from "../../api/types";
import { isLink, isSpan, type Span } from "./annotation";
import { best, Cover, lengthOf, likeness, overlap, type Range } from "./ranges";
import { linkChoices, spanChoices, type Choice } from "./rules";
import { spansOf, wordsOf, type Sheet } from "./sheet";

/** The spans that the model thought of and that are not on the sheet, those that were deleted too. */
export function absentSpans(sheet: Sheet): Span[] {
  return [...sheet.runnersUp.spans, ...sheet.suggestions].filter(isSpan).filter(({ id }) => !sheet.items.has(id));
}

/** Those to show: at least this likely, and clear of the spans and of each other. */
export function runnersUpToShow(sheet: Sheet, leastConfidence: number): Span[] {
  const open = sheet.runnersUp.spans
    .filter(isSpan)
    .filter(
      ({ id, confidence }) => (confidence ?? 0) >= leastConfidence && !sheet.items.has(id) && !sheet.rejected.has(id),
    )
    .sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0));
  const cover = new Cover(sheet.characters.length, open.length ? spansOf(sheet) : []);
  const shown: Span[] = [];
  for (const span of open) {
    if (cover.touches(span)) continue;
    cover.add(span);
    shown.push(span);
  }
  return shown;
}

/** The one whose type and links a new span borrows. */
export function nearestAbsent(sheet: Sheet, range: Range, kind?: Item["kind"]): Span | undefined {
  const touched = absentSpans(sheet).filter((span) => overlap(span, range) && span.kind === (kind ?? span.kind));
  return best(
    touched,
    (span) => likeness(span, range) + (span.confidence ?? 0) / 10 - Number(sheet.rejected.has(span.id)) / 5,
  );
}

/** The type of the document's most similar span, by its words, its ends and its length. */
export function guessType(sheet: Sheet, range: Range): Choice | undefined {
  const { characters } = sheet;
  const words = wordsOf(sheet, range);
  const similar = best(spansOf(sheet), (span) => {
    const startsAlike = characters[span.start] === characters[range.start];
    const endsAlike = characters[span.end - 1] === characters[range.end - 1];
    const isSame = startsAlike && endsAlike && wordsOf(sheet, span) === words;
    return (
      4 * Number(isSame) +
      1.5 * Number(endsAlike) +
      Number(startsAlike) -
      Math.abs(Math.log(lengthOf(span) / lengthOf(range)))
    );
  });
  const choices = spanChoices(sheet.schema);
  return choices.find(({ kind, id }) => kind === similar?.kind && id === similar.type) ?? choices[0];
}

/** What the schema allows from `source` to `target`, likeliest first. */
export function rankedLinkChoices(sheet: Sheet, source: Item, target: Item): Choice[] {
  const { suggestions, runnersUp } = sheet;
  const known = [...suggestions, ...runnersUp.pending_links, ...runnersUp.links].filter(
    (link) => isLink(link) && link.source === source.id && link.target === target.id,
  );
  const chance = (choice: Choice) =>
    known.find(({ kind, type }) => kind === choice.kind && type === choice.id)?.confidence ?? -1;
  return linkChoices(sheet.schema, source, target).sort((a, b) => chance(b) - chance(a));
}
