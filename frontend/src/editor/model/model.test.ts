import fc from "fast-check";
import { expect, test } from "vitest";

import cec from "../../../../eventx/presets/cec.json";
import type { Item, Schema } from "../../api/types";
import { annotationOf, applyChange, invert, isLink, type Annotation } from "./annotation";
import { asRuns } from "./display";
import * as edits from "./edits";
import { codePoints, toCodePointRange } from "./offsets";
import { cutPieces } from "./pieces";
import { linkChoices, roleChoices, spanChoices } from "./rules";
import { makeSheet, type Sheet } from "./sheet";

fc.configureGlobal({ seed: 1, numRuns: 300 });

const schema = {
  ...cec,
  roles: cec.roles.map((role) => ({ event_types: [], ...role })),
  relation_types: cec.relation_types.map((relation) => ({ directed: true, ...relation })),
} as Schema;

const place = { id: "m2-4", kind: "mention", type: "Location", start: 2, end: 4 } as const;
const quake = { id: "e4-6", kind: "event", type: "emergency", start: 4, end: 6 } as const;
const where: Item = { id: "e4-6>m2-4:location", kind: "argument", type: "location", source: "e4-6", target: "m2-4" };
const suggestions = [place, quake, where];
const show = (annotation: Annotation) => makeSheet(schema, annotation, suggestions);
const nth = <T>(list: T[], n: number) => list[n % list.length];

test("a selection is counted in code points, without its outer blanks", () => {
  const characters = fc.array(fc.constantFrom("震", "😀", "𠮷", "a"), { minLength: 1 }).map((list) => list.join(""));
  fc.assert(
    fc.property(characters, characters, (before, chosen) => {
      const text = `${before} \n${chosen}\u3000。`;
      const range = toCodePointRange(text, before.length, text.length - 1);
      expect(codePoints(text).slice(range?.start, range?.end).join("")).toBe(chosen);
    }),
  );
});

test("pieces tile the text, each with the spans over it", () => {
  const outer = { ...place, id: "outer", start: 0, end: 5 };
  const pieces = cutPieces(7, [quake, place, outer]).map(({ start, spans }) => [start, ...spans.map(({ id }) => id)]);
  expect(pieces).toEqual([[0, "outer"], [2, "outer", "m2-4"], [4, "outer", "e4-6"], [5, "e4-6"], [6]]);
});

test("a rejected span hides its suggested links, and drawing it again brings them back", () => {
  const rejected = applyChange(annotationOf(), edits.remove(show(annotationOf()), place));
  expect([...show(rejected).items.keys()]).toEqual(["e4-6"]);
  const location = spanChoices(schema).find(({ id }) => id === "Location");
  const redrawn = location && applyChange(rejected, edits.draw(show(rejected), place, location).change);
  expect(redrawn && show(redrawn).items.has(where.id)).toBe(true);
});

test("a new model's suggestion gives way to the person's overlapping span", () => {
  const own = annotationOf([{ ...place, id: "mine", start: 3, origin: "drawn" }]);
  expect([...show(own).items.keys()]).toEqual(["mine", "e4-6"]);
});

test("accepting one event leaves the others on its trigger", () => {
  const twin = { ...quake, id: "e4-6#2" };
  const accepted = applyChange(annotationOf(), edits.accept(show(annotationOf()), quake));
  expect([...makeSheet(schema, accepted, [quake, twin]).suggested]).toEqual([twin.id]);
});

function someEdit(sheet: Sheet, [action, a, b, c]: [number, number, number, number]) {
  const items = [...sheet.items.values()];
  const spans = items.filter((item) => !isLink(item));
  const [item, source, target, type] = [nth(items, a), nth(spans, a), nth(spans, b), nth(spanChoices(schema), c)];
  const link = source && target && nth(linkChoices(schema, source, target), c);
  const options = [
    type && edits.draw(sheet, { start: a % 8, end: (a % 8) + 1 + (b % 3) }, type).change,
    source && type && edits.relabel(sheet, source, type).change,
    link && edits.link(sheet, source, target, link).change,
    item && edits.remove(sheet, item),
    item && edits.accept(sheet, item),
    edits.acceptAll(sheet),
  ];
  return nth(options, action) ?? {};
}

test("any run of edits obeys the schema, leaves nothing dangling, and can be undone", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(), fc.nat()), { size: "medium" }), (steps) => {
      let annotation = annotationOf();
      for (const step of steps) {
        const change = someEdit(show(annotation), step);
        const after = applyChange(annotation, change);
        expect(applyChange(after, invert(annotation, change))).toEqual(annotation);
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
