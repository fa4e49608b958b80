import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";

import { answer, api, inProject, queries } from "../api/client";
import type { components } from "../api/schema";
import type { User } from "../api/types";
import { Card } from "../components/Card";
import { Form, Options } from "../components/Form";
import { Header } from "../components/Header";
import { Problem } from "../components/Problem";
import { Unready } from "../components/Unready";
import { formatTime, t, translations } from "../i18n";
import { Outages } from "./WorkersPage";

type NewProject = components["schemas"]["NewProjectRequest"];

export function ProjectsPage({ user }: { user: User }) {
  const projects = useQuery({ queryKey: ["projects"], queryFn: () => answer(api.GET("/api/projects")) });
  const sampleNames = translations.map((own) => own.projects.sampleName);
  const hasSample = projects.data?.some(({ name }) => sampleNames.includes(name)) ?? true;
  return (
    <>
      <Header
        user={user}
        links={
          user.is_admin && (
            <Link href="/workers" className="section-link">
              {t.workers.title}
            </Link>
          )
        }
      />
      <main className="page narrow">
        <h1>{t.projects.title}</h1>
        {user.is_admin && <Outages />}
        {!projects.data && <Unready query={projects} />}
        {projects.data?.length === 0 && !user.is_admin && <p className="muted">{t.projects.noneForMember}</p>}
        {projects.data?.map(({ id, name, counts }) => (
          <Link key={id} href={`/projects/${id}`} className="card project-link">
            <strong>{name}</strong>
            <span className="muted">{t.projects.progress(counts.gold, counts.documents)}</span>
            <progress value={counts.gold} max={counts.documents || 1} aria-hidden />
          </Link>
        ))}
        {user.is_admin && <NewProjectCards offersSample={!hasSample} />}
        <DeletedProjects />
      </main>
    </>
  );
}

function NewProjectCards({ offersSample }: { offersSample: boolean }) {
  const [, navigate] = useLocation();
  const create = useMutation({
    mutationFn: (body: NewProject) => answer(api.POST("/api/projects", { body })),
    onSuccess: ({ id }) => navigate(`/projects/${id}`),
  });
  return (
    <div className="side-by-side">
      <section className="card">
        <h2>{t.projects.new}</h2>
        <Form onSubmit={(fields: NewProject) => create.mutate(fields)}>
          <label>
            {t.projects.name}
            <input name="name" required maxLength={100} />
          </label>
          <label>
            {t.projects.schema}
            <select name="preset">
              <Options names={t.projects.presets} />
            </select>
          </label>
          <Problem error={create.error} />
          <button className="primary" disabled={create.isPending}>
            {t.projects.create}
          </button>
        </Form>
      </section>
      {offersSample && (
        <section className="card">
          <h2>{t.projects.sample}</h2>
          <p className="muted">{t.projects.sampleHint}</p>
          <button
            disabled={create.isPending}
            onClick={() => create.mutate({ name: t.projects.sampleName, preset: "sample" })}
          >
            {t.projects.openSample}
          </button>
        </section>
      )}
    </div>
  );
}

function DeletedProjects() {
  const { data = [] } = useQuery({
    queryKey: ["projects", "deleted"],
    queryFn: () => answer(api.GET("/api/deleted-projects")),
  });
  const restore = useMutation({
    mutationFn: (id: number) => answer(api.POST("/api/deleted-projects/{project_id}/restore", inProject(id))),
    onSuccess: () => queries.invalidateQueries({ queryKey: ["projects"] }),
  });
  return (
    data.length > 0 && (
      <Card title={t.deletion.deleted}>
        <ul className="rows">
          {data.map(({ id, name, erased_at }) => (
            <li key={id}>
              <span>{name}</span>
              <small>{t.deletion.erased(formatTime(erased_at))}</small>
              <button onClick={() => restore.mutate(id)}>{t.deletion.restore}</button>
            </li>
          ))}
        </ul>
        <Problem error={restore.error} />
      </Card>
    )
  );
}
