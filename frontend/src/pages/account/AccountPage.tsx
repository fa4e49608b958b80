import { useMutation, useQuery } from "@tanstack/react-query";

import { answer, api } from "../../api/client";
import type { User } from "../../api/types";
import { Card } from "../../components/Card";
import { Form } from "../../components/Form";
import { Header } from "../../components/Header";
import { Problem } from "../../components/Problem";
import { Secret } from "../../components/Secret";
import { t } from "../../i18n";

const words = t.account;

export default function AccountPage({ user }: { user: User }) {
  return (
    <>
      <Header user={user} page={words.title} />
      <main className="page narrow">
        <h1>{user.username}</h1>
        <div className="side-by-side">
          <PasswordCard />
          <TokensCard />
        </div>
        {user.is_admin && <UsersCard />}
      </main>
    </>
  );
}

function PasswordCard() {
  const change = useMutation({
    mutationFn: (body: { old: string; new: string }) => answer(api.POST("/api/password", { body })),
  });
  return (
    <Card title={words.password}>
      <Form
        onSubmit={(fields: { old: string; new: string }, form) =>
          change.mutate(fields, { onSuccess: () => form.reset() })
        }
      >
        <label>
          {words.old}
          <input name="old" type="password" required autoComplete="current-password" />
        </label>
        <label>
          {words.new}
          <input name="new" type="password" required autoComplete="new-password" placeholder={t.session.passwordRule} />
        </label>
        <button disabled={change.isPending}>{words.change}</button>
      </Form>
      {change.isSuccess && (
        <p className="good" role="status">
          {words.changed}
        </p>
      )}
      <Problem error={change.error} />
    </Card>
  );
}

function TokensCard() {
  const tokens = useQuery({ queryKey: ["tokens"], queryFn: () => answer(api.GET("/api/tokens")) });
  const create = useMutation({
    mutationFn: (body: { name: string }) => answer(api.POST("/api/tokens", { body })),
    onSuccess: () => tokens.refetch(),
  });
  const revoke = useMutation({
    mutationFn: (token_id: number) => answer(api.DELETE("/api/tokens/{token_id}", { params: { path: { token_id } } })),
    onMutate: () => create.reset(),
    onSuccess: () => tokens.refetch(),
  });
  return (
    <Card title={words.tokens}>
      <p className="muted">{words.tokensHint}</p>
      <Form
        className="form-row"
        onSubmit={(fields: { name: string }, form) => create.mutate(fields, { onSuccess: () => form.reset() })}
      >
        <input name="name" required maxLength={100} aria-label={words.tokenName} placeholder={words.tokenName} />
        <button disabled={create.isPending}>{words.newToken}</button>
      </Form>
      {create.data && <Secret key={create.data.secret} value={create.data.secret} />}
      <ul className="rows">
        {tokens.data?.map(({ id, name, used_on }) => (
          <li key={id}>
            <span>{name}</span>
            <small>{words.used(used_on)}</small>
            <button className="quiet" onClick={() => revoke.mutate(id)}>
              {words.revoke}
            </button>
          </li>
        ))}
      </ul>
      <Problem error={create.error ?? revoke.error} />
    </Card>
  );
}

function UsersCard() {
  const users = useQuery({ queryKey: ["users"], queryFn: () => answer(api.GET("/api/users")) });
  const reset = useMutation({
    mutationFn: (user_id: number) => answer(api.POST("/api/users/{user_id}/reset", { params: { path: { user_id } } })),
  });
  return (
    <Card title={words.users}>
      <p className="muted">{words.usersHint}</p>
      <ul className="rows">
        {users.data?.map(({ id, username, is_admin }) => (
          <li key={id}>
            <span>
              {username} {is_admin && <span className="badge">{words.admin}</span>}
            </span>
            {reset.data && reset.variables === id ? (
              <Secret value={`${location.origin}/reset#${reset.data.secret}`} />
            ) : (
              <button className="quiet" onClick={() => reset.mutate(id)}>
                {words.resetLink}
              </button>
            )}
          </li>
        ))}
      </ul>
      <Problem error={reset.error} />
    </Card>
  );
}
