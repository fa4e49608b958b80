import { useOpenNext, useProject } from "../../api/projects";
import type { Project, User } from "../../api/types";
import { Header } from "../../components/Header";
import { Problem } from "../../components/Problem";
import { Unready } from "../../components/Unready";
import { language, t } from "../../i18n";
import { DocumentList } from "./DocumentList";
import { ExportCard } from "./ExportCard";
import { ImportCard } from "../importing/ImportCard";
import { SectionLinks } from "../ProjectSection";
import { AnnotateButton } from "./AnnotateButton";
import { OwnWork } from "./OwnWork";
import { ModelCard } from "./ModelCard";
import { SchemaCard } from "./SchemaCard";
import { useJobs } from "../../api/jobs";

export function ProjectPage({ user, id }: { user: User; id: number }) {
  const project = useProject(id);
  return (
    <>
      <Header user={user} project={project.data} links={project.data && <SectionLinks project={project.data} />} />
      {project.data ? <Overview project={project.data} /> : <Unready query={project} />}
    </>
  );
}

function Overview({ project }: { project: Project }) {
  const isManager = project.role === "manager";
  const { jobs, error } = useJobs(project.id, isManager);
  const openReview = useOpenNext(project.id, true);
  const { counts } = project;
  return (
    <main className={isManager ? "page" : "page narrow"}>
      <div className="spread">
        <h1>{project.name}</h1>
        <dl className="figures">
          {(["documents", "gold", "unfinished", "suggested"] as const).map((name) => (
            <div key={name} data-count={name} title={name === "gold" ? t.project.goldHint : undefined}>
              <dt>{t.project.counts[name]}</dt>
              <dd>{counts[name].toLocaleString(language)}</dd>
            </div>
          ))}
        </dl>
        {project.role !== "annotator" && counts.review > 0 && (
          <button className="large" disabled={openReview.isPending} onClick={() => openReview.mutate()}>
            {t.review.start(counts.review)}
          </button>
        )}
        <AnnotateButton project={project.id} className="primary large" />
      </div>
      <Problem error={error} />
      {isManager ? (
        <div className="overview">
          <div className="column">
            <ImportCard project={project} jobs={jobs} />
            <SchemaCard project={project} />
          </div>
          <DocumentList project={project} />
          <div className="column">
            <ModelCard project={project} jobs={jobs} />
            <ExportCard project={project} jobs={jobs} />
          </div>
        </div>
      ) : project.role === "reviewer" ? (
        <DocumentList project={project} />
      ) : (
        <OwnWork project={project} />
      )}
    </main>
  );
}
