import fc from "fast-check";
import { expect, test } from "vitest";

import cec from "../../../../eventx/presets/cec.json";
import type { Item, Schema } from "../../api/types";
import { decide, unsettled } from "../review/adjudication";
import { annotationOf, applyChange, difference, isLink, isSpan, type Annotation } from "./annotation";
import { cutBlocks } from "./blocks";
import { connect } from "./connections";
import { asRuns } from "./display";
import * as edits from "./edits/common";
import { drawArgument } from "./edits/links";
import * as spanEdits from "./edits/spans";
import { layLanes } from "./lanes";
import { codePoints } from "./offsets";
import { cutPieces } from "./pieces";
import { labelsOf, roleChoices, spanChoices } from "./rules";
import { makeSheet, type Setting, type Sheet } from "./sheet";

fc.configureGlobal({ seed: 1, numRuns: 300 });

const schema = {
  ...cec,
  roles: cec.roles.map((role) => ({ event_types: [], ...role })),
  relation_types: cec.relation_types.map((relation) => ({ directed: true, sources: [], targets: [], ...relation })),
} as Schema;

const place = { id: "m2-4", kind: "mention", type: "Location", start: 2, end: 4 } as const;
const quake = { id: "e4-6", kind: "event", type: "emergency", start: 4, end: 6 } as const;
const where: Item = { id: "e4-6>m2-4:location", kind: "argument", type: "location", source: "e4-6", target: "m2-4" };
const suggestions = [place, quake, where];
const missed = { id: "e8-10", kind: "event", type: "stateChange", start: 8, end: 10 } as const;
const cause: Item = { id: "e4-6>e8-10:Causal", kind: "relation", type: "Causal", source: quake.id, target: missed.id };
const setting: Setting = {
  schema,
  characters: codePoints("地震成都地震地震受伤。"),
  suggestions,
  runnersUp: { spans: [missed], pending_links: [cause], links: [], types: {} },
  mayGuessLinks: true,
};
const show = (annotation: Annotation) => makeSheet(setting, annotation);
const nth = <T>(list: T[], n: number) => list[n % list.length];

test("blocks tile any text, whatever its characters", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom("震", "😀", "\n", "。", "震".repeat(500))), (parts) => {
      const characters = codePoints(parts.join(""));
      const blocks = cutBlocks(characters).map(({ start, end }) => characters.slice(start, end));
      expect(blocks.flat().join("")).toBe(parts.join(""));
      expect(blocks.every(({ length }) => length <= 1601)).toBe(true);
    }),
  );
});

test("a chain's lanes lie side by side, and a later one takes the first lane again", () => {
  const lanes = layLanes([
    [0, 1],
    [1, 2],
    [1, 3],
    [5, 4],
  ]);
  expect(lanes.map(({ cause, column, first, last }) => [cause, column, first, last])).toEqual([
    [0, 0, 0, 1],
    [5, 0, 4, 5],
    [1, 1, 1, 3],
  ]);
});

test("pieces tile the text, each with the spans over it", () => {
  const outer = { ...place, id: "outer", start: 0, end: 5 };
  const pieces = cutPieces({ start: 0, end: 7 }, [quake, place, outer]).map(({ start, spans }) => [
    start,
    ...spans.map(({ id }) => id),
  ]);
  expect(pieces).toEqual([[0, "outer"], [2, "outer", "m2-4"], [4, "outer", "e4-6"], [5, "e4-6"], [6]]);
});

test("a rejected span hides its suggested links, and drawing it again brings them back", () => {
  const rejected = applyChange(annotationOf(), edits.remove(show(annotationOf()), place));
  expect([...show(rejected).items.keys()]).toEqual(["e4-6"]);
  const location = spanChoices(schema).find(({ id }) => id === "Location");
  const redrawn = location && applyChange(rejected, spanEdits.draw(show(rejected), place, location).change);
  expect(redrawn && show(redrawn).items.has(where.id)).toBe(true);
});

test("a new model's suggestion gives way to the person's overlapping span", () => {
  const own = annotationOf([{ ...place, id: "mine", start: 3, origin: "drawn" }]);
  expect([...show(own).items.keys()]).toEqual(["mine", "e4-6", "e4-6>mine:location"]);
});

test("a suggested event with no trigger shows", () => {
  const record: Item = { id: "m2-4@emergency", kind: "event", type: "emergency" };
  expect([...makeSheet({ ...setting, suggestions: [record] }, annotationOf()).suggested]).toEqual([record.id]);
});

test("accepting one event leaves the others on its trigger", () => {
  const twin = { ...quake, id: "e4-6#2" };
  const accepted = applyChange(annotationOf(), edits.accept(show(annotationOf()), quake));
  expect([...makeSheet({ ...setting, suggestions: [quake, twin] }, accepted).suggested]).toEqual([twin.id]);
});

function someEdit(sheet: Sheet, [action, a, b, c]: [number, number, number, number]) {
  const items = [...sheet.items.values()];
  const spans = items.filter(isSpan);
  const [item, span, target, type] = [nth(items, a), nth(spans, a), nth(spans, b), nth(spanChoices(schema), c)];
  const range = { start: b % 8, end: (b % 8) + 1 + (c % 3) };
  const role = nth(labelsOf(schema, "argument"), b);
  const manner = { asRun: c % 5 === 0, asCopy: c % 7 === 0 };
  const connection =
    item && target && connect(sheet, item, { item: target, role: c % 2 ? role?.id : undefined }, manner);
  const choice = connection && nth(connection.choices, c);
  const options = [
    () => spanEdits.draw(sheet, range, a % 2 ? type : undefined).change,
    () => spanEdits.nest(sheet, range).change,
    () => spanEdits.erase(sheet, range).change,
    () => span && spanEdits.resize(sheet, span, range).change,
    () => span && spanEdits.labelEverywhere(sheet, span).change,
    () => span && type && spanEdits.relabelSpan(sheet, span, type).change,
    () => span?.kind === "event" && role && drawArgument(sheet, span, role, range).change,
    ...Array(3).fill(() => choice && connection.make(choice).change),
    () => span && edits.removeWithMentions(sheet, span),
    () => item && edits.remove(sheet, item),
    () => item && edits.accept(sheet, item),
    () => edits.acceptAll(sheet),
  ];
  return nth(options, action)?.() || {};
}

test("any run of edits obeys the schema, leaves nothing dangling, and can be undone", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(), fc.nat()), { size: "medium" }), (steps) => {
      let annotation = annotationOf();
      for (const step of steps) {
        const change = someEdit(show(annotation), step);
        const after = applyChange(annotation, change);
        expect(applyChange(after, difference(after, annotation))).toEqual(annotation);
        for (const link of [...after.items.values()].filter(isLink)) {
          const [source, target] = [after.items.get(link.source), after.items.get(link.target ?? "")];
          expect(source && target).toBeDefined();
          if (source && link.kind === "argument")
            expect(roleChoices(schema, source, target).map(({ id }) => id)).toContain(link.type);
        }
        annotation = after;
      }
    }),
  );
});

test("row numbers fold into runs", () => {
  expect(asRuns([8, 2, 3, 5, 4])).toBe("2–5, 8");
});

test("filling a record's cell replaces the suggested value and its mention", () => {
  const record: Item = { id: "r", kind: "event", type: "emergency" };
  const own = { ...setting, suggestions: [record, place, { ...where, id: "cell", source: "r" }] };
  const role = labelsOf(schema, "argument").find(({ id }) => id === "location");
  const edit = role && drawArgument(makeSheet(own, annotationOf()), record, role, { start: 6, end: 8 });
  const after = makeSheet(own, applyChange(annotationOf(), edit?.change ?? {}));
  expect([...after.items.keys()].sort()).toEqual(["m6-8", "r", "r>m6-8:location"]);
});

test("a role that takes any mention is not guessed", () => {
  const drawn = annotationOf([place, quake].map((own) => ({ ...own, origin: "drawn" })));
  const guessed = (roles: Schema["roles"]) =>
    [...makeSheet({ ...setting, suggestions: [], schema: { ...schema, roles } }, drawn).items.values()].filter(isLink);
  const mention_types = schema.mention_types.map(({ id }) => id);
  expect(guessed(schema.roles)).toMatchObject([{ type: "location" }]);
  expect(guessed(schema.roles.map((role) => ({ ...role, mention_types })))).toEqual([]);
});

const disputed = (...items: Item[]) => ({
  key: `settled:${items[0]?.id}`,
  options: items.map((item) => ({ item, people: ["ann"] })),
  without: [],
});

test("a disputed link counts as left to settle until one of its ends is left out", () => {
  const [span, link] = [disputed(place), disputed(where)];
  const review = { people: [], carried: [], disagreements: [span, link] };
  const before = annotationOf([quake]);
  const after = (chosen?: Item) => applyChange(before, decide(schema, review, before, span, chosen));
  expect(unsettled(review, before)).toEqual([span, link]);
  expect(unsettled(review, after(place))).toEqual([link]);
  expect(unsettled(review, after())).toEqual([]);
});

test("a reviewer is not asked about a link that the chosen type rules out", () => {
  const person = { ...place, type: "Participant" };
  const [span, link] = [disputed(place, person), disputed(where)];
  const review = { people: [], carried: [], disagreements: [span, link] };
  const roles = schema.roles.filter(({ id }) => id === "location");
  const settled = (chosen: Item) => decide({ ...schema, roles }, review, annotationOf([quake]), span, chosen).reject;
  expect(settled(place)).toEqual([span.key]);
  expect(settled(person)).toEqual([span.key, link.key]);
});
