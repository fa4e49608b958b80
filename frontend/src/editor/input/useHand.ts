/** What the person has in hand, and what a click, a drag or a label does to it. */
import { useState } from "react";

import type { Item } from "../api/types";
import { announce } from "../components/Announcement";
import { t } from "../i18n";
import { isLink, isSpan } from "./model/annotation";
import * as edits from "./model/edits";
import { labelsOf, linkChoices, roleChoices, spanChoices, type Choice } from "./model/rules";
import { inTextOrder, type Range, type Sheet } from "./model/sheet";
import type { WorkStore } from "./saving/WorkStore";

interface Held {
  id?: string;
  range?: Range;
  /** The next click links `id` to what is clicked: in this role, or else by a relation. */
  linking?: { role?: Choice };
}

export type Selection = ReturnType<typeof useSelection>;

export function useSelection(sheet: Sheet, store: WorkStore) {
  const [held, hold] = useState<Held>({});
  const { schema, items } = sheet;
  const item = items.get(held.id ?? "");
  const linking = item && held.linking;
  /** The span whose links are lit, and from which a Shift+click links. */
  const focus = item && isLink(item) ? items.get(item.source) : item;

  function commit({ change, item }: edits.Edit) {
    store.edit(change);
    hold({ id: item.id });
  }

  function choicesFor(target: Item): Choice[] {
    const choices = focus ? linkChoices(schema, focus, target) : [];
    if (!linking) return choices;
    return choices.filter(({ kind, id }) =>
      linking.role ? kind === "argument" && id === linking.role.id : kind === "relation",
    );
  }

  function linkTo(target: Item) {
    // A second relation between two events is of another type, or relabelling it would take the first one's place.
    const isTaken = (choice: Choice) =>
      choice.kind === "relation" && edits.findLink(sheet, focus?.id, target.id, choice);
    const choice = choicesFor(target).find((choice) => !isTaken(choice)) ?? choicesFor(target)[0];
    const [backwards] = focus && !linking ? linkChoices(schema, target, focus) : [];
    if (focus && choice) commit(edits.link(sheet, focus, target, choice));
    else if (focus && backwards) commit(edits.link(sheet, target, focus, backwards));
    else announce(t.editor.cannotLink);
  }

  function labelChoices(): Choice[] {
    if (held.range) return spanChoices(schema);
    if (!item || !focus || linking) return [];
    if (item.kind === "argument")
      return roleChoices(schema, focus, items.get(item.target ?? "")).sort((a, b) => a.key.localeCompare(b.key));
    return isSpan(item) ? spanChoices(schema) : labelsOf(schema, item.kind);
  }

  return {
    item,
    focus,
    linking,
    range: held.range,
    choices: labelChoices(),
    canLinkTo: (target: Item) => choicesFor(target).length > 0,
    clear: () => hold({}),
    startLinking: (event: Item, role?: Choice) => hold({ id: event.id, linking: { role } }),

    pick(picked: Item, wantsLink = false) {
      announce("");
      if (focus && !isLink(picked) && (linking || wantsLink)) linkTo(picked);
      else hold({ id: picked.id });
    },

    pickRange(range: Range) {
      announce("");
      const role = linking?.role;
      const typeId = schema.roles.find(({ id }) => id === role?.id)?.mention_types[0];
      const type = labelsOf(schema, "mention").find(({ id }) => id === typeId);
      const same = [...items.values()].find((span) => span.start === range.start && span.end === range.end);
      if (linking && same && choicesFor(same).length) linkTo(same);
      else if (focus && role && type) commit(edits.drawArgument(sheet, focus, role, range, type));
      else hold({ range });
    },

    choose(choice: Choice) {
      if (held.range) commit(edits.draw(sheet, held.range, choice));
      else if (item) commit(edits.relabel(sheet, item, choice));
    },

    accept() {
      if (item && sheet.suggested.has(item.id)) store.edit(edits.accept(sheet, item));
    },

    remove() {
      if (!item || linking) return;
      store.edit(edits.remove(sheet, item));
      hold({});
    },

    step(by: 1 | -1) {
      const spans = [...items.values()].filter(isSpan).sort(inTextOrder);
      const at = spans.findIndex(({ id }) => id === focus?.id);
      hold({ id: spans.at(at < 0 ? Math.min(by, 0) : (at + by) % spans.length)?.id });
    },
  };
}
