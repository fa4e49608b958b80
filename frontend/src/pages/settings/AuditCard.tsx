import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";

import { answer, api } from "../../api/client";
import { Card } from "../../components/Card";
import { Pager } from "../../components/Pager";
import { Tabs } from "../../components/Tabs";
import { formatTime, say, t } from "../../i18n";

export function AuditCard({ project }: { project: number }) {
  const [query, setQuery] = useState({ routine: false, page: 1 });
  const { data } = useQuery({
    queryKey: ["project", project, "audit", query],
    queryFn: () =>
      answer(api.GET("/api/projects/{project_id}/audit", { params: { path: { project_id: project }, query } })),
    placeholderData: keepPreviousData,
  });
  const tabs = (
    <Tabs
      names={t.audit.kinds}
      chosen={query.routine ? "routine" : "changes"}
      choose={(kind) => setQuery({ routine: kind === "routine", page: 1 })}
    />
  );
  return (
    <Card title={t.audit.title} action={tabs}>
      {data?.count === 0 && <p className="muted">{t.audit.none}</p>}
      <table className="plain audit">
        <tbody>
          {data?.rows.map(({ id, at, user, what, document, document_id }) => (
            <tr key={id}>
              <td className="muted">{formatTime(at)}</td>
              <td>{user ?? t.audit.command}</td>
              <td>
                {say(what)}{" "}
                {document_id && (
                  <Link className="link" href={`/projects/${project}/documents/${document_id}`}>
                    {document}
                  </Link>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager page={query.page} pages={data?.pages} turn={(page) => setQuery({ ...query, page })} />
    </Card>
  );
}
