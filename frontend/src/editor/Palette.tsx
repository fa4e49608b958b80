import { useState } from "react";

import type { Item } from "../api/types";
import { say, t } from "../i18n";
import { choose } from "./input/editingKeys";
import { isLink, isSpan } from "./model/annotation";
import { isDirected, labelsOf, type Choice } from "./model/rules";
import { coloured, flag, type ViewProps } from "./views";

/** The labels and actions for what is in hand. Its height never changes, so the text never moves. */
export function Palette({ inert, ...views }: ViewProps & { inert: boolean }) {
  const { display, hand, commands } = views;
  const { item, linking, cursor } = hand;
  const { choices } = commands;
  const { schema, runnersUp } = display.sheet;
  const [considered, consider] = useState<Choice>();
  const isOnLink = !cursor && (linking || (item && isLink(item)));
  const guided = considered ?? (item && !linking && !cursor ? display.label(item) : undefined);
  const guideline = [
    guided?.guideline ? say(guided.guideline) : "",
    ...(guided?.examples ?? []).map((own) => `“${own}”`),
  ]
    .join(" ")
    .trim();
  const nextLikeliest = runnersUp.types[item?.id ?? ""]?.find((id) => id !== item?.type);
  const group = (title: string, own: readonly Choice[]) =>
    own.length > 0 && (
      <div role="group" aria-label={title} className="choices">
        {own.map((choice) => (
          <button
            key={choice.id}
            style={coloured(choice)}
            aria-disabled={!choices.some(({ kind }) => kind === choice.kind)}
            aria-pressed={!cursor && item?.kind === choice.kind && item.type === choice.id}
            data-next={flag(item?.kind === choice.kind && choice.id === nextLikeliest)}
            onMouseEnter={() => consider(choice)}
            onMouseLeave={() => consider(undefined)}
            onClick={() => choices.some(({ kind }) => kind === choice.kind) && choose(views, choice)}
          >
            {choice.key && <kbd aria-hidden>{choice.key.toUpperCase()}</kbd>}
            {say(choice.name)}
          </button>
        ))}
      </div>
    );
  // A clicked button would keep the focus, and Enter would press it again rather than accept.
  return (
    <section
      className="palette"
      aria-label={t.editor.inHand}
      inert={inert}
      onClick={({ detail, target }) => detail && (target as HTMLElement).closest("button")?.blur()}
    >
      <div className="in-hand">
        <strong aria-live="polite">{describe(views)}</strong>
        {linking || cursor ? (
          <button onClick={() => hand.hold({})}>{t.cancel}</button>
        ) : (
          item && <Actions item={item} {...views} />
        )}
        {guided && guideline && (
          <span className="muted guideline" title={guideline}>
            <b>{say(guided.name)}</b> {guideline}
          </span>
        )}
      </div>
      <div className="choice-groups" data-covered={flag(isOnLink)}>
        {group(t.editor.triggers, labelsOf(schema, "event"))}
        {group(t.editor.mentions, labelsOf(schema, "mention"))}
      </div>
      {isOnLink && (
        <div className="choice-groups">
          {group(choices[0]?.kind === "argument" ? t.editor.arguments : t.editor.relations, choices)}
        </div>
      )}
    </section>
  );
}

function Actions({ item, display, hand, commands }: ViewProps & { item: Item }) {
  const { schema, suggested } = display.sheet;
  const isOpen = suggested.has(item.id) || hand.runnerUp;
  const attributes =
    isLink(item) || hand.runnerUp ? [] : schema.attributes.filter(({ labels }) => labels.includes(item.type));
  const action = (name: string, key: string, run: () => void) => (
    <button onClick={run}>
      {name} {key && <kbd aria-hidden>{key}</kbd>}
    </button>
  );
  return (
    <>
      {isOpen && (
        <span className="muted">
          {item.confidence == null ? t.editor.guessed : t.editor.confidence(Math.round(item.confidence * 100))}
        </span>
      )}
      {isOpen && action(t.editor.accept, "↵", () => commands.accept())}
      {action(t.editor.remove, "⌫", () => commands.remove())}
      {!isLink(item) && !hand.runnerUp && action(t.editor.link, t.editor.spaceKey, () => commands.startLinking(item))}
      {isSpan(item) && !hand.runnerUp && action(t.editor.everywhere, "=", () => commands.labelEverywhere())}
      {isSpan(item) &&
        !hand.runnerUp &&
        item.kind === "event" &&
        action(t.editor.anotherEvent, "", () => commands.addEvent(item.type, item))}
      {attributes.map(({ id, name, values }) => {
        const value = String(item.attributes?.[id] ?? "");
        return (
          <label key={id}>
            {say(name)}
            <select
              value={value}
              onChange={({ target }) => commands.setAttribute(item, id, target.value)}
              onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
            >
              {[...new Set(["", ...values, value])].map((own) => (
                <option key={own} value={own}>
                  {own || "–"}
                </option>
              ))}
            </select>
          </label>
        );
      })}
    </>
  );
}

function describe({ display, hand: { item, items, focus, linking, cursor } }: ViewProps): string {
  const quoted = (own: Item | undefined) => `“${display.words(own) || (own && say(display.label(own).name))}”`;
  if (cursor) return t.editor.cursorHint;
  if (!item) return display.sheet.suggested.size ? t.editor.hintWithSuggestions : t.editor.hint;
  if (linking?.role) return t.editor.pickArgument(say(linking.role.name), quoted(focus));
  if (linking)
    return linking.candidate
      ? `${quoted(focus)} → ${quoted(display.item(linking.candidate))}`
      : t.editor.pickEvent(quoted(focus));
  if (!isLink(item)) return quoted(item);
  const target = items.length > 1 ? t.editor.runOf(items.length) : quoted(item);
  return `${quoted(display.item(item.source))} ${isDirected(display.sheet.schema, item) ? "→" : "↔"} ${target}`;
}
