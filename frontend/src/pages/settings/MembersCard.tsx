import { api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import { useMembers } from "../../api/projects";
import type { components } from "../../api/schema";
import type { Role, User } from "../../api/types";
import { Card } from "../../components/Card";
import { Form, Options } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";

type NewMember = components["schemas"]["NewMemberRequest"];

const MEMBER = "/api/projects/{project_id}/members/{member_id}";

export function MembersCard({ project, user }: { project: number; user: User }) {
  const members = useMembers(project);
  const at = (member_id: number) => ({ params: { path: { project_id: project, member_id } } });
  const add = useProjectAction(project, (body: NewMember) =>
    api.POST("/api/projects/{project_id}/members", { ...inProject(project), body }),
  );
  const change = useProjectAction(project, ({ id, ...body }: { id: number; role?: Role; tests_left?: number }) =>
    api.PATCH(MEMBER, { ...at(id), body }),
  );
  const remove = useProjectAction(project, (id: number) => api.DELETE(MEMBER, at(id)));
  return (
    <Card title={t.members.title}>
      <ul className="rows">
        {members.data?.map(({ id, username, role, tests_left }) => (
          <li key={id}>
            <span>{username}</span>
            {role === "annotator" && (
              <label className="muted" title={t.members.testsHint}>
                {t.members.tests}{" "}
                <input
                  key={tests_left}
                  type="number"
                  min={0}
                  max={100}
                  defaultValue={tests_left}
                  onBlur={({ target }) =>
                    Number(target.value) !== tests_left && change.mutate({ id, tests_left: Number(target.value) })
                  }
                  onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
                />
              </label>
            )}
            <select
              aria-label={`${t.members.role}: ${username}`}
              value={role}
              onChange={({ target }) => change.mutate({ id, role: target.value as Role })}
            >
              <Options names={t.members.roles} />
            </select>
            <button
              className="quiet"
              disabled={username === user.username}
              aria-label={t.members.remove(username)}
              onClick={() => remove.mutate(id)}
            >
              ×
            </button>
          </li>
        ))}
      </ul>
      <Form
        className="form-row"
        onSubmit={(fields: NewMember, form) => add.mutate(fields, { onSuccess: () => form.reset() })}
      >
        <input
          name="username"
          required
          autoComplete="off"
          aria-label={t.session.username}
          placeholder={t.session.username}
        />
        {user.is_admin && (
          <input
            name="password"
            type="password"
            autoComplete="new-password"
            aria-label={t.members.password}
            placeholder={t.members.password}
          />
        )}
        <select name="role" aria-label={t.members.role}>
          <Options names={t.members.roles} />
        </select>
        <button disabled={add.isPending}>{t.members.add}</button>
      </Form>
      <Problem error={add.error ?? change.error ?? remove.error} />
    </Card>
  );
}
