import { t } from "../i18n";
import type { Late } from "./useLateSuggestions";
import { MAX_LEVEL, type useRunnerUpLevel } from "./useRunnerUpLevel";

interface FooterProps {
  runnersUp: ReturnType<typeof useRunnerUpLevel> | undefined;
  showKeys: () => void;
  late: Late;
}

export function Footer({ runnersUp, showKeys, late }: FooterProps) {
  return (
    <footer>
      {(["own", "suggested", "unsure"] as const).map((standing) => (
        <span key={standing} className="chip" data-standing={standing}>
          {t.editor.legend[standing]}
        </span>
      ))}
      {runnersUp && (
        <label title={t.editor.runnersUpHint}>
          <span className="runner-up">{t.editor.runnersUp}</span>
          <input
            type="range"
            min={0}
            max={MAX_LEVEL}
            value={runnersUp.level}
            onChange={({ target }) => runnersUp.choose(Number(target.value))}
            onMouseUp={({ currentTarget }) => currentTarget.blur()}
          />
        </label>
      )}
      {late.isComing || late.show ? (
        <small className="late" aria-live="polite">
          {late.show ? t.editor.come : t.editor.coming}{" "}
          {late.show && (
            <button className="primary" onClick={late.show}>
              {t.editor.showThem}
            </button>
          )}
        </small>
      ) : (
        <small aria-live="polite">{late.foundNothing ? t.editor.nothingFound : t.editor.keys}</small>
      )}
      <button className="quiet" onClick={showKeys}>
        {t.help.title} <kbd aria-hidden>?</kbd>
      </button>
    </footer>
  );
}
