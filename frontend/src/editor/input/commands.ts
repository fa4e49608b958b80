/** What a click, a drag, a button or a key does with the things in hand. */
import type { Change, Item } from "../../api/types";
import { announce } from "../../components/Announcement";
import { t } from "../../i18n";
import { isEmpty, isLink, isSpan, type Span } from "../model/annotation";
import { connect, type Destination, type Manner } from "../model/connections";
import type { Display } from "../model/display";
import * as edits from "../model/edits/common";
import * as linkEdits from "../model/edits/links";
import * as spanEdits from "../model/edits/spans";
import { samePlace, withoutBlanks, type Range } from "../model/ranges";
import { fitLink, labelsOf, roleChoices, spanChoices, type Choice } from "../model/rules";
import type { Hand } from "./useHand";

export type Stroke = "draw" | "nest" | "erase";

export class Commands {
  constructor(
    private readonly display: Display,
    private readonly hand: Hand,
    private readonly save: (change: Change) => void,
  ) {}

  private get sheet() {
    return this.display.sheet;
  }

  commit({ change, item }: edits.Edit, isRun = false): void {
    announce("");
    if (!isEmpty(change)) this.save(change);
    this.hand.hold({ id: item?.id, isRun });
  }

  /** For an edit that is no deletion, but may cost some links all the same. */
  private commitSayingLosses(edit: edits.Edit): void {
    const { change, item } = edit;
    const gone = [...(change.remove ?? []), ...(change.reject ?? [])];
    const end = (id: Item["source"]) => (id === item?.id ? item : this.display.item(id));
    const unfit = this.display
      .linksAt(item?.id ?? "")
      .filter((link) => !fitLink(this.sheet.schema, link, end(link.source) ?? link, end(link.target)));
    const lost = new Set([...gone.flatMap((id) => this.display.linksAt(id)), ...unfit]);
    this.commit(edit);
    if (lost.size) announce(t.editor.lostLinks(lost.size), 6);
  }

  /** The labels that the thing in hand may have. */
  get choices(): readonly Choice[] {
    const { item, linking, cursor } = this.hand;
    const { schema } = this.sheet;
    if (cursor) return linking ? [] : spanChoices(schema);
    if (linking) return this.connectionTo(this.display.item(linking.candidate))?.choices ?? [];
    const source = this.display.item(item?.source);
    if (item?.kind === "argument" && source)
      return roleChoices(schema, source, this.display.item(item.target)).toSorted((a, b) => a.key.localeCompare(b.key));
    return !item ? [] : isSpan(item) ? spanChoices(schema) : labelsOf(schema, item.kind);
  }

  choose(choice: Choice): void {
    const { item, items, runnerUp, linking } = this.hand;
    const connection = this.connectionTo(this.display.item(linking?.candidate));
    if (connection) this.commit(connection.make(choice));
    else if (runnerUp?.kind === choice.kind) this.commit(spanEdits.takeRunnerUp(runnerUp, choice.id));
    else if (runnerUp) this.commit(spanEdits.add(this.sheet, runnerUp, choice));
    else if (item && !isLink(item)) this.commitSayingLosses(spanEdits.relabelSpan(this.sheet, item, choice));
    else if (item) {
      const all = items.filter(isLink).map((link) => linkEdits.relabelLink(this.sheet, link, choice));
      this.commit({ change: edits.combine(...all.map(({ change }) => change)), item: all[0]?.item }, all.length > 1);
    }
  }

  pick(picked: Item, { wantsLink = false, isRun = false } = {}): void {
    const { focus, linking } = this.hand;
    const runnerUp = this.display.runnerUp(picked.id);
    if (runnerUp && linking?.role) this.stroke(runnerUp, "draw");
    else if (runnerUp) this.commit(spanEdits.takeRunnerUp(runnerUp));
    else if (focus && linking && !isLink(picked)) this.linkTo(picked, { asRun: wantsLink });
    else if (focus && wantsLink && !isLink(picked) && this.display.item(focus.id)) this.linkTo(picked);
    else this.commit({ change: {}, item: picked }, isRun);
  }

  stroke(stretch: Range, stroke: Stroke, type?: Choice): void {
    const range = withoutBlanks(this.sheet.characters, stretch);
    const { focus, linking } = this.hand;
    if (!range) return this.hand.hold({});
    const same = this.display.spans.find((span) => samePlace(span, range) && this.connectionTo(span));
    if (stroke === "erase") this.commit(spanEdits.erase(this.sheet, range));
    else if (same) this.linkTo(same);
    else if (focus && linking?.role) this.commit(linkEdits.drawArgument(this.sheet, focus, linking.role, range));
    else if (stroke === "nest") this.commit(spanEdits.nest(this.sheet, range));
    else this.commitSayingLosses(spanEdits.draw(this.sheet, range, type));
  }

  resize(span: Span, stretch: Range): void {
    const range = withoutBlanks(this.sheet.characters, stretch);
    if (range && range.start >= 0 && range.end <= this.sheet.characters.length)
      this.commit(spanEdits.resize(this.sheet, span, range));
  }

  bring(item: Item, destination: Destination, manner: Manner, choice?: Choice): void {
    const connection = connect(this.sheet, item, destination, manner);
    const chosen = choice ?? connection?.choices[0];
    if (connection && chosen) this.commit(connection.make(chosen), manner.asRun && chosen.kind === "relation");
    else announce(t.editor.cannotLink, 6);
  }

  startLinking(source: Item, role?: Choice): void {
    this.hand.hold({ id: source.id, linking: { role } });
  }

  /** While linking: how the span in focus would be linked to this one. */
  connectionTo(target: Item | undefined) {
    const { focus, linking } = this.hand;
    if (!focus || !linking || !target) return undefined;
    return linking.role
      ? connect(this.sheet, target, { item: focus, role: linking.role.id })
      : connect(this.sheet, focus, { item: target });
  }

  linkTo(target: Item, manner: Manner = {}): void {
    const { focus, linking } = this.hand;
    if (focus && linking?.role) this.bring(target, { item: focus, role: linking.role.id }, {});
    else if (focus) this.bring(focus, { item: target }, manner);
  }

  accept(): void {
    const { item, items, runnerUp } = this.hand;
    if (runnerUp) this.commit(spanEdits.takeRunnerUp(runnerUp));
    else if (item) this.commit({ change: edits.accept(this.sheet, ...items), item }, items.length > 1);
  }

  remove(items = this.hand.items, { withMentions = false } = {}): void {
    const [first] = items;
    if (!first || this.hand.linking) return;
    const isWhole = withMentions && first.kind === "event";
    this.commit({ change: isWhole ? edits.removeWithMentions(this.sheet, first) : edits.remove(this.sheet, ...items) });
  }

  labelEverywhere(): void {
    const span = this.display.item(this.hand.item?.id);
    if (!span || !isSpan(span)) return;
    const edit = spanEdits.labelEverywhere(this.sheet, span);
    this.commit(edit);
    announce(t.editor.labelledElsewhere(edit.count), 6);
  }

  addEvent(type: string, beside?: Span): void {
    this.commit(spanEdits.addEvent(this.sheet, type, beside));
  }

  setAttribute(item: Item, name: string, value: string): void {
    this.commit(edits.setAttribute(this.sheet, item, name, value));
  }
}
