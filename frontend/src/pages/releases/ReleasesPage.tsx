import { api, inProject } from "../../api/client";
import { useJobs } from "../../api/jobs";
import { useProjectAction } from "../../api/models";
import { useReleases } from "../../api/projects";
import type { components } from "../../api/schema";
import type { Job } from "../../api/types";
import { Card } from "../../components/Card";
import { Form, Options } from "../../components/Form";
import { JobRows } from "../../components/JobRows";
import { Problem } from "../../components/Problem";
import { Unready } from "../../components/Unready";
import { formatTime, language, t } from "../../i18n";
import { ProjectSection, type SectionProps } from "../ProjectSection";

type Schemas = components["schemas"];

const words = t.releases;

export default function ReleasesPage(props: SectionProps) {
  const project = props.id;
  const releases = useReleases(project);
  const { jobs } = useJobs(project, releases.isSuccess);
  const make = useProjectAction(project, (body: Schemas["NewReleaseRequest"]) =>
    api.POST("/api/projects/{project_id}/releases", { ...inProject(project), body }),
  );
  return (
    <ProjectSection section="releases" {...props}>
      {() => (
        <div className="main-and-side">
          <div className="column">
            {!releases.data && <Unready query={releases} />}
            {releases.data?.length === 0 && <p className="unready">{words.none}</p>}
            {releases.data?.map((release) => (
              <ReleaseCard key={release.id} project={project} release={release} jobs={jobs} />
            ))}
          </div>
          <Card title={words.new}>
            <p className="muted">{words.hint}</p>
            <Form
              onSubmit={(fields: Schemas["NewReleaseRequest"], form) =>
                make.mutate(fields, { onSuccess: () => form.reset() })
              }
            >
              <label>
                {words.name}
                <input name="name" required maxLength={100} />
              </label>
              <label>
                {words.notes}
                <textarea name="notes" rows={3} maxLength={10_000} />
              </label>
              <button className="primary" disabled={make.isPending}>
                {words.make}
              </button>
            </Form>
            <Problem error={make.error} />
            <JobRows project={project} jobs={jobs} kinds={["release"]} />
          </Card>
        </div>
      )}
    </ProjectSection>
  );
}

function ReleaseCard({ project, release, jobs }: { project: number; release: Schemas["Release"]; jobs: Job[] }) {
  const pack = useProjectAction(project, (body: Schemas["PackingRequest"]) =>
    api.POST("/api/projects/{project_id}/releases/{release_id}/files", {
      params: { path: { project_id: project, release_id: release.id } },
      body,
    }),
  );
  const sizes = Object.entries(words.splits).map(
    ([split, name]) => `${name} ${(release.sizes[split] ?? 0).toLocaleString(language)}`,
  );
  return (
    <Card title={release.name} action={<small>{`${release.created_by} · ${formatTime(release.created_at)}`}</small>}>
      <p>{sizes.join(" · ")}</p>
      {Object.keys(words.splits).some((split) => !release.sizes[split]) && (
        <p className="caution">{words.hasEmptySplit}</p>
      )}
      <Form className="form-row" onSubmit={(fields: Schemas["PackingRequest"]) => pack.mutate(fields)}>
        <select name="format" aria-label={t.export.format}>
          <Options names={t.export.formats} />
        </select>
        <button disabled={pack.isPending}>{t.export.start}</button>
      </Form>
      <Problem error={pack.error} />
      <JobRows project={project} jobs={jobs.filter(({ subject }) => subject[0] === release.name)} kinds={["pack"]} />
      <ul className="rows">
        {release.files.map(({ id, format, options, sha256 }) => (
          <li key={id}>
            <span>
              {format} {options !== "{}" && <code>{options}</code>}
            </span>
            <code className="muted" title={sha256}>
              SHA-256 {sha256.slice(0, 16)}…
            </code>
            <a className="button" href={`/api/projects/${project}/releases/${release.id}/files/${id}`} download>
              {t.jobs.download}
            </a>
          </li>
        ))}
      </ul>
      <details>
        <summary>{words.card}</summary>
        <pre className="data-card" lang="en">
          {release.card}
        </pre>
      </details>
    </Card>
  );
}
