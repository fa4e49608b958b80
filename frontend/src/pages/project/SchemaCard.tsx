import { Link } from "wouter";

import type { Project } from "../../api/types";
import { Card } from "../../components/Card";
import { KINDS, labelsOf } from "../../editor/model/rules";
import { t } from "../../i18n";

export function SchemaCard({ project }: { project: Project }) {
  const sizes = KINDS.map((kind) => [kind, labelsOf(project.schema, kind).length] as const).filter(([, size]) => size);
  const link = (
    <Link className="button" href={`/projects/${project.id}/schema`}>
      {t.schema.open}
    </Link>
  );
  return (
    <Card title={t.schema.title} action={link}>
      <p className="muted">
        {sizes.map(([kind, size]) => `${t.schema.kinds[kind]} ${size}`).join(" · ") || t.schema.blank}
      </p>
    </Card>
  );
}
