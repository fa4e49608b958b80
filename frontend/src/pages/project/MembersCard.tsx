import { useMutation, useQuery } from "@tanstack/react-query";

import { answer, api, inProject } from "../../api/client";
import type { components } from "../../api/schema";
import type { User } from "../../api/types";
import { Form, Options } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";

type NewMember = components["schemas"]["NewMemberRequest"];

export function MembersCard({ project, user }: { project: number; user: User }) {
  const members = useQuery({
    queryKey: ["members", project],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/members", inProject(project))),
  });
  const add = useMutation({
    mutationFn: (body: NewMember) =>
      answer(api.POST("/api/projects/{project_id}/members", { ...inProject(project), body })),
    onSuccess: () => members.refetch(),
  });
  const remove = useMutation({
    mutationFn: (member_id: number) =>
      answer(
        api.DELETE("/api/projects/{project_id}/members/{member_id}", {
          params: { path: { project_id: project, member_id } },
        }),
      ),
    onSuccess: () => members.refetch(),
  });
  return (
    <section className="card" aria-label={t.members.title}>
      <h2>{t.members.title}</h2>
      <ul className="members">
        {members.data?.map(({ id, username, role }) => (
          <li key={id}>
            <span>{username}</span>
            <span className="muted">{t.members.roles[role]}</span>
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
      <Form onSubmit={(fields: NewMember, form) => add.mutate(fields, { onSuccess: () => form.reset() })}>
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
        <div className="form-row">
          <select name="role" aria-label={t.members.role}>
            <Options names={t.members.roles} />
          </select>
          <button disabled={add.isPending}>{t.members.add}</button>
        </div>
      </Form>
      <Problem error={add.error ?? remove.error} />
    </section>
  );
}
