/** Stepping through the annotators' disagreements. A decision is an ordinary change, so it saves and undoes as one. */
import type { Change, Disagreement, Item, OpenDocument, Schema } from "../../api/types";
import { isLink, touches, type Annotation } from "../model/annotation";
import { fitLink } from "../model/rules";
import type { WorkStore } from "../saving/WorkStore";

type Review = NonNullable<OpenDocument["review"]>;

/** A link needs no decision once either of its ends is left out. */
export function unsettled(review: Review | null, { items, rejected }: Annotation): Disagreement[] {
  const open = review?.disagreements.filter(({ key }) => !rejected.has(key)) ?? [];
  const undecided = new Set(open.flatMap(({ options }) => options.map(({ item }) => item.id)));
  return open.filter((own) => endsOf(own).every((end) => items.has(end) || undecided.has(end)));
}

const endsOf = ({ options: [first] }: Disagreement) =>
  [first?.item.source, first?.item.target].flatMap((id) => id ?? []);

/** A span brings its undisputed links, and settles those that its type rules out. No `chosen` leaves the item out. */
export function decide(
  schema: Schema,
  review: Review,
  annotation: Annotation,
  { key, options }: Disagreement,
  chosen?: Item,
): Change {
  if (!chosen)
    return { remove: options.map(({ item }) => item.id).filter((id) => annotation.items.has(id)), reject: [key] };
  const find = (id: Item["source"]) => (id === chosen.id ? chosen : annotation.items.get(id ?? ""));
  function fitted(link: Item): Item[] {
    const [source, target] = [find(link.source), find(link.target)];
    const fit = source && (target || !link.target) && fitLink(schema, link, source, target);
    return fit ? [fit] : [];
  }
  if (isLink(chosen)) return { put: fitted(chosen), reject: [key] };
  const carried = review.carried.filter((link) => touches(link, chosen.id));
  const isRuledOut = ({ item }: Disagreement["options"][number]) =>
    touches(item, chosen.id) && [item.source, item.target].every((end) => !end || find(end)) && !fitted(item).length;
  const ruledOut = review.disagreements.filter((own) => own.options.every(isRuledOut));
  return { put: [chosen, ...carried.flatMap(fitted)], reject: [key, ...ruledOut.map((own) => own.key)] };
}

/** The disagreement that is next, if any. Its first version stands on the sheet as a suggestion. */
export function nextDisagreement(schema: Schema, { review }: OpenDocument, annotation: Annotation, store: WorkStore) {
  const left = unsettled(review, annotation);
  const disagreement = left.find((own) => endsOf(own).every((end) => annotation.items.has(end)));
  if (!review || !disagreement) return undefined;
  const choose = (item?: Item) => store.edit(decide(schema, review, annotation, disagreement, item));
  const versions = disagreement.options.map(({ item }) => item);
  const keys = Object.fromEntries([undefined, ...versions].map((item, key) => [key, () => choose(item)]));
  return { disagreement, left: left.length, item: versions[0], choose, keys };
}
