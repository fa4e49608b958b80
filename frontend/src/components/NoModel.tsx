import type { Project } from "../api/types";
import { t } from "../i18n";

/** Says how a project with no model gets one. */
export function NoModel({ project: { counts } }: { project: Project }) {
  return <p className="muted">{counts.gold && !counts.unfinished ? t.model.noneWithGold : t.model.none}</p>;
}
