import type { Schema } from "../../api/types";
import { t } from "../../i18n";

const TABS = ["events", "bio", "cent", "relations", "graph", "comments", "history"] as const;

export type Tab = (typeof TABS)[number];

const OF_RELATIONS: Tab[] = ["cent", "relations", "graph"];

export const tabsFor = (schema: Schema) =>
  TABS.filter((tab) => schema.relation_types.length || !OF_RELATIONS.includes(tab));

export function Tabs({
  tabs,
  tab,
  open,
  comments,
}: {
  tabs: Tab[];
  tab: Tab;
  open: (tab: Tab) => void;
  comments: number;
}) {
  return (
    <nav className="view-tabs" aria-label={t.editor.viewsTitle}>
      {tabs.map((own) => (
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
