import { t } from "../../i18n";

export const TABS = ["events", "bio", "cent", "relations", "graph", "comments", "history"] as const;

export type Tab = (typeof TABS)[number];

export function Tabs({ tab, open, comments }: { tab: Tab; open: (tab: Tab) => void; comments: number }) {
  return (
    <nav className="view-tabs" aria-label={t.editor.viewsTitle}>
      {TABS.map((own) => (
        <button
          key={own}
          aria-pressed={own === tab}
          data-tab={own}
          onClick={({ detail, currentTarget }) => {
            if (detail) currentTarget.blur();
            open(own);
          }}
        >
          {t.editor.views[own]} {own === "comments" && comments > 0 && <span className="badge">{comments}</span>}
        </button>
      ))}
    </nav>
  );
}
