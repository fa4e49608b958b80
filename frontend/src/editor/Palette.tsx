import { say, t } from "../i18n";
import { isLink } from "./model/annotation";
import { isDirected, labelsOf, type Choice } from "./model/rules";
import { coloured, flag, type ViewProps } from "./views";

type PaletteProps = Pick<ViewProps, "display" | "selection">;

/** The labels and actions for what is in hand. The spans' labels always keep their place, so the text never moves. */
export function Palette({ display, selection, inert }: PaletteProps & { inert: boolean }) {
  const { item, choices, linking } = selection;
  const isSuggested = item && display.sheet.suggested.has(item.id);
  const isOnLink = item && isLink(item);
  const { schema } = display.sheet;
  const hint = item?.kind === "event" && !linking && t.editor.linkHint;
  const group = (title: string, own: Choice[]) =>
    own.length > 0 && (
      <div role="group" aria-label={title} className="choices">
        {own.map((choice) => (
          <button
            key={choice.id}
            style={coloured(choice)}
            title={choice.guideline ? say(choice.guideline) : undefined}
            disabled={!choices.some(({ kind }) => kind === choice.kind)}
            aria-pressed={item?.kind === choice.kind && item.type === choice.id}
            onClick={() => selection.choose(choice)}
          >
            {choice.key && <kbd aria-hidden>{choice.key.toUpperCase()}</kbd>}
            {say(choice.name)}
          </button>
        ))}
      </div>
    );
  return (
    <div className="palette" inert={inert}>
      <div className="in-hand">
        <strong>{describe({ display, selection })}</strong>
        {isSuggested && !linking && (
          <span className="muted">{t.editor.confidence(Math.round((item.confidence ?? 0) * 100))}</span>
        )}
        {isSuggested && !linking && <button onClick={selection.accept}>{t.editor.accept}</button>}
        {item && !linking && <button onClick={selection.remove}>{t.editor.remove}</button>}
        {(linking || selection.range) && <button onClick={selection.clear}>{t.cancel}</button>}
        {hint && <span className="muted">{hint}</span>}
      </div>
      <div className="choice-groups" data-covered={flag(isOnLink)}>
        {group(t.editor.triggers, labelsOf(schema, "event"))}
        {group(t.editor.mentions, labelsOf(schema, "mention"))}
      </div>
      {isOnLink && (
        <div className="choice-groups">
          {group(item.kind === "argument" ? t.editor.arguments : t.editor.relations, choices)}
        </div>
      )}
    </div>
  );
}

function describe({ display, selection: { item, focus, range, linking } }: PaletteProps): string {
  if (range) return `“${display.characters.slice(range.start, range.end).join("")}”`;
  if (!item) return t.editor.hint;
  const words = display.words(focus) || t.editor.noTrigger;
  if (linking) return linking.role ? t.editor.pickArgument(say(linking.role.name), words) : t.editor.pickEvent(words);
  if (!isLink(item)) return `“${words}”`;
  return `“${words}” ${isDirected(display.sheet.schema, item) ? "→" : "↔"} “${display.words(item) || t.editor.noTrigger}”`;
}
