import { useMutation } from "@tanstack/react-query";
import { useEffect, type ReactNode } from "react";
import { Link } from "wouter";

import { answer, api } from "../api/client";
import type { User } from "../api/types";
import { switchLanguage, t } from "../i18n";
import { announce } from "./Announcement";

interface HeaderProps {
  user?: User;
  project?: { id: number; name: string };
  page?: string;
  links?: ReactNode;
  children?: ReactNode;
}

export function Header({ user, project, page, links, children }: HeaderProps) {
  const signOut = useMutation({
    mutationFn: () => answer(api.DELETE("/api/session")),
    onError: (error) => announce(error.message),
    onSuccess: () => location.assign("/"), // a fresh page holds nothing of this person's
  });
  const title = [page, project?.name, "EventX"].filter(Boolean).join(" · ");
  useEffect(() => void (document.title = title), [title]);
  return (
    <header className="header">
      <nav>
        <Link href="/" className="brand">
          <img src="/static/icon.svg" alt="" width={24} height={24} />
          EventX
        </Link>
        {project && <Link href={`/projects/${project.id}`}>{project.name}</Link>}
        {page && <span>{page}</span>}
      </nav>
      {links}
      <button className="quiet" onClick={switchLanguage}>
        {t.otherLanguage}
      </button>
      {children}
      {user && (
        <>
          <Link href="/account" className="link" title={t.account.title}>
            {user.username}
          </Link>
          <button className="quiet" onClick={() => signOut.mutate()}>
            {t.session.signOut}
          </button>
        </>
      )}
    </header>
  );
}
