import { useQuery } from "@tanstack/react-query";

import { answer, api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import type { Role } from "../../api/types";
import { Card } from "../../components/Card";
import { Form, Options } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { Secret } from "../../components/Secret";
import { formatTime, t } from "../../i18n";

export function InvitationsCard({ project }: { project: number }) {
  const unused = useQuery({
    queryKey: ["project", project, "invitations"],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/invitations", inProject(project))),
  });
  const invite = useProjectAction(project, (body: { role: Role; days: number }) =>
    api.POST("/api/projects/{project_id}/invitations", { ...inProject(project), body }),
  );
  const withdraw = useProjectAction(project, (invitation_id: number) =>
    api.DELETE("/api/projects/{project_id}/invitations/{invitation_id}", {
      params: { path: { project_id: project, invitation_id } },
    }),
  );
  const words = t.invitations;
  return (
    <Card title={words.title}>
      <p className="muted">{words.hint}</p>
      <Form className="form-row" onSubmit={(fields: { role: Role; days: number }) => invite.mutate(fields)}>
        <select name="role" aria-label={t.members.role}>
          <Options names={t.members.roles} />
        </select>
        <label className="muted">
          {words.days} <input name="days" type="number" min={1} max={30} defaultValue={7} required />
        </label>
        <button className="primary" disabled={invite.isPending}>
          {words.make}
        </button>
      </Form>
      {invite.data && <Secret key={invite.data.secret} value={`${location.origin}/join#${invite.data.secret}`} />}
      <ul className="rows">
        {unused.data?.map(({ id, role, ends_at }) => (
          <li key={id}>
            <span className="muted">{words.until(t.members.roles[role], formatTime(ends_at))}</span>
            <button className="quiet" onClick={() => withdraw.mutate(id)}>
              {words.withdraw}
            </button>
          </li>
        ))}
      </ul>
      <Problem error={invite.error ?? withdraw.error} />
    </Card>
  );
}
