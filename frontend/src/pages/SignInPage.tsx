import { useMutation } from "@tanstack/react-query";

import { answer, api, queries } from "../api/client";
import { Form } from "../components/Form";
import { Header } from "../components/Header";
import { Problem } from "../components/Problem";
import { t } from "../i18n";

interface Fields {
  username: string;
  password: string;
  secret: string;
}

export function SignInPage({ isFirst }: { isFirst: boolean }) {
  const secret = location.hash.slice(1);
  const signIn = useMutation({
    mutationFn: (body: Fields) => answer(api.POST(isFirst ? "/api/first-admin" : "/api/session", { body })),
    onSuccess(session) {
      if (isFirst) history.replaceState(null, "", "/");
      queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "session" });
      queries.setQueryData(["session"], session);
    },
    onError: () => queries.invalidateQueries({ queryKey: ["session"] }),
  });
  return (
    <>
      <Header />
      <main className="card sign-in">
        <h1>{isFirst ? t.session.welcome : t.session.signIn}</h1>
        {isFirst && <p className="muted">{t.session.firstAdmin}</p>}
        <Form onSubmit={(fields: Fields) => signIn.mutate(fields)}>
          <Credentials isNew={isFirst} />
          {isFirst && (
            <label className={secret && !signIn.error ? "given" : ""}>
              {t.session.setupCode}
              <input name="secret" required defaultValue={secret} autoComplete="off" />
              <small>{t.session.setupCodeHint}</small>
            </label>
          )}
          <Problem error={signIn.error} />
          <button className="primary" disabled={signIn.isPending}>
            {isFirst ? t.session.createAdmin : t.session.signIn}
          </button>
        </Form>
      </main>
    </>
  );
}

export function Credentials({ isNew }: { isNew: boolean }) {
  return (
    <>
      <label>
        {t.session.username}
        <input name="username" required autoFocus autoComplete="username" />
      </label>
      <label>
        {t.session.password}
        <input
          name="password"
          type="password"
          required
          autoComplete={isNew ? "new-password" : "current-password"}
          placeholder={isNew ? t.session.passwordRule : undefined}
        />
      </label>
    </>
  );
}
