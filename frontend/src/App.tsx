import { queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Route, Switch } from "wouter";

import { answer, api, queries } from "./api/client";
import { projectQuery } from "./api/projects";
import type { User } from "./api/types";
import { Announcement } from "./components/Announcement";
import { Header } from "./components/Header";
import { onDemand } from "./components/onDemand";
import { Unready } from "./components/Unready";
import { EditorPage } from "./editor/EditorPage";
import { askEarly, resumeUnsaved } from "./editor/saving/open";
import { t } from "./i18n";
import { JoinPage, ResetPage } from "./pages/account/LinkPages";
import { AnnotateButton } from "./pages/project/AnnotateButton";
import { OwnWork } from "./pages/project/OwnWork";
import { ProjectSection, type SectionProps } from "./pages/ProjectSection";
import { ProjectPage } from "./pages/project/ProjectPage";
import { ProjectsPage } from "./pages/ProjectsPage";
import { SignInPage } from "./pages/SignInPage";
import { WorkersPage } from "./pages/WorkersPage";

// Annotators need not load these.
const AccountPage = onDemand(() => import("./pages/account/AccountPage"));
const SECTIONS = {
  "models/*?": onDemand(() => import("./pages/models/ModelsPage")),
  schema: onDemand(() => import("./pages/schema/SchemaPage")),
  search: onDemand(() => import("./pages/search/SearchPage")),
  team: onDemand(() => import("./pages/team/TeamPage")),
  releases: onDemand(() => import("./pages/releases/ReleasesPage")),
  settings: onDemand(() => import("./pages/settings/SettingsPage")),
  work: (props: SectionProps) => (
    <ProjectSection section="work" {...props}>
      {(project) => (
        <OwnWork project={project}>
          <AnnotateButton project={project.id} className="primary" />
        </OwnWork>
      )}
    </ProjectSection>
  ),
};

const SESSION_FRESH_MS = 2000;
const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () => answer(api.GET("/api/session")),
  staleTime: SESSION_FRESH_MS,
});

/**
 * Asks at once for all that the first page needs, which would otherwise go one request after another.
 * For the editor, the server has had the browser preload the same addresses.
 */
export function startLoading(): void {
  const [, project, document] = /^\/projects\/(\d+)\/documents\/(\d+)$/.exec(location.pathname) ?? [];
  if (document) askEarly(Number(project), Number(document));
  void queries.prefetchQuery(sessionQuery);
  if (project) void queries.prefetchQuery(projectQuery(Number(project)));
}

export function App() {
  const session = useQuery(sessionQuery);
  if (!session.data) return <Unready query={session} />;
  const { user, needs_first_admin } = session.data;
  return (
    <>
      <Switch>
        <Route path="/join">
          <JoinPage user={user} />
        </Route>
        <Route path="/reset">
          <ResetPage />
        </Route>
        <Route>{user ? <Pages key={user.id} user={user} /> : <SignInPage isFirst={needs_first_admin} />}</Route>
      </Switch>
      <Announcement />
    </>
  );
}

function Pages({ user }: { user: User }) {
  useEffect(() => resumeUnsaved(user), [user]);
  return (
    <Switch>
      <Route path="/">
        <ProjectsPage user={user} />
      </Route>
      <Route path="/projects/:project">
        {({ project }) => <ProjectPage key={project} user={user} id={Number(project)} />}
      </Route>
      <Route path="/workers">
        <WorkersPage user={user} />
      </Route>
      <Route path="/account">
        <AccountPage user={user} />
      </Route>
      {Object.entries(SECTIONS).map(([path, Section]) => (
        <Route<{ project: string }> key={path} path={`/projects/:project/${path}`}>
          {({ project }) => <Section key={project} user={user} id={Number(project)} />}
        </Route>
      ))}
      <Route path="/projects/:project/documents/:document">
        {({ project, document }) => (
          <EditorPage key={document} user={user} project={Number(project)} document={Number(document)} />
        )}
      </Route>
      <Route>
        <Header user={user} />
        <p className="unready">{t.errors.notFound}</p>
      </Route>
    </Switch>
  );
}
