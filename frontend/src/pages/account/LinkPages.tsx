/** Where an invitation and a reset link lead. Their secret follows the #, which no server's log sees. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { answer, api } from "../../api/client";
import type { User } from "../../api/types";
import { Form } from "../../components/Form";
import { Header } from "../../components/Header";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";
import { Credentials, SignInPage } from "../SignInPage";

const secret = () => location.hash.slice(1);

export function JoinPage({ user }: { user: User | null }) {
  const [hasAccount, setHasAccount] = useState(false);
  const invitation = useQuery({
    queryKey: ["invitation"],
    queryFn: () => answer(api.POST("/api/invitation", { body: { secret: secret() } })),
    staleTime: Infinity,
  });
  const join = useMutation({
    mutationFn: (fields: object) => answer(api.POST("/api/join", { body: { ...fields, secret: secret() } })),
    onSuccess: ({ project }) => location.replace(`/projects/${project}`),
  });
  if (hasAccount && !user) return <SignInPage isFirst={false} />;
  const { data } = invitation;
  return (
    <>
      <Header user={user ?? undefined} />
      <main className="card sign-in">
        {data && (
          <>
            <h1>{t.joining.title(data.project)}</h1>
            <p className="muted">{t.joining.invited(data.invited_by, t.members.roles[data.role])}</p>
            <Form onSubmit={(fields: object) => join.mutate(fields)}>
              {!user && <Credentials isNew />}
              <button className="primary" disabled={join.isPending}>
                {user ? t.joining.as(user.username) : t.joining.create}
              </button>
            </Form>
            {!user && (
              <button className="quiet" onClick={() => setHasAccount(true)}>
                {t.joining.hasAccount}
              </button>
            )}
          </>
        )}
        <Problem error={invitation.error ?? join.error} />
      </main>
    </>
  );
}

export function ResetPage() {
  const reset = useMutation({
    mutationFn: (password: string) => answer(api.POST("/api/reset", { body: { password, secret: secret() } })),
    onSuccess: () => location.replace("/"),
  });
  return (
    <>
      <Header />
      <main className="card sign-in">
        <h1>{t.account.reset}</h1>
        <Form onSubmit={({ password }: { password: string }) => reset.mutate(password)}>
          <label>
            {t.account.new}
            <input
              name="password"
              type="password"
              required
              autoFocus
              autoComplete="new-password"
              placeholder={t.session.passwordRule}
            />
          </label>
          <Problem error={reset.error} />
          <button className="primary" disabled={reset.isPending}>
            {t.account.change}
          </button>
        </Form>
      </main>
    </>
  );
}
