import type { ReactNode } from "react";
import { Link } from "wouter";

import { useProject } from "../api/projects";
import type { Project, Role, User } from "../api/types";
import { Header } from "../components/Header";
import { Unready } from "../components/Unready";
import { t } from "../i18n";

type Section = keyof typeof t.sections;

export interface SectionProps {
  user: User;
  id: number;
}

const SECTIONS: Record<Role, Section[]> = {
  manager: ["work", "search", "team", "releases", "settings"],
  reviewer: ["work", "search", "team"],
  annotator: [],
};
const ONLY_FOR_TEAMS: Section[] = ["work", "team"];

export function SectionLinks({ project }: { project: Project }) {
  const sections = SECTIONS[project.role].filter((own) => project.is_team || !ONLY_FOR_TEAMS.includes(own));
  return sections.map((section) => (
    <Link
      key={section}
      href={`/projects/${project.id}/${section}`}
      className={(isOpen) => `section-link ${isOpen ? "current" : ""}`}
    >
      {t.sections[section]}
    </Link>
  ));
}

/** The frame of one of a project's pages. */
export function ProjectSection({
  user,
  id,
  section,
  children,
}: SectionProps & { section: Section; children: (project: Project) => ReactNode }) {
  const project = useProject(id);
  return (
    <>
      <Header
        user={user}
        project={project.data}
        links={project.data && <SectionLinks project={project.data} />}
        page={t.sections[section]}
      />
      {project.data ? (
        <main className="page medium">
          <h1 className="unseen">{t.sections[section]}</h1>
          {children(project.data)}
        </main>
      ) : (
        <Unready query={project} />
      )}
    </>
  );
}
