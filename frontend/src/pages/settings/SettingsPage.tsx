import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";

import { answer, api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import type { Project } from "../../api/types";
import { Card } from "../../components/Card";
import { Form } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";
import { ProjectSection, type SectionProps } from "../ProjectSection";
import { AuditCard } from "./AuditCard";
import { InvitationsCard } from "./InvitationsCard";
import { MembersCard } from "./MembersCard";

const TICKS = ["reviews", "is_by_assignment"] as const;
const NUMBERS = [
  ["overlap_percent", 0, 100],
  ["overlap_people", 2, 9],
  ["claim_hours", 1, 720],
] as const;

export default function SettingsPage(props: SectionProps) {
  return (
    <ProjectSection section="settings" {...props}>
      {(project) => (
        <>
          <div className="side-by-side">
            <div className="column">
              <MembersCard project={project.id} user={props.user} />
              <InvitationsCard project={project.id} />
            </div>
            <div className="column">
              <WorkflowCard project={project} />
              <DeletionCard project={project} />
            </div>
          </div>
          <AuditCard project={project.id} />
        </>
      )}
    </ProjectSection>
  );
}

function WorkflowCard({ project }: { project: Project }) {
  const save = useProjectAction(project.id, (fields: Record<string, string>) => {
    const body = { ...fields, ...Object.fromEntries(TICKS.map((name) => [name, name in fields])) };
    return api.PATCH("/api/projects/{project_id}/workflow", { ...inProject(project.id), body });
  });
  const words = t.workflow;
  return (
    <Card title={words.title}>
      <Form onSubmit={(fields: Record<string, string>) => save.mutate(fields)}>
        {TICKS.map((name) => (
          <label key={name} className="tick">
            <input type="checkbox" name={name} defaultChecked={project.workflow[name]} onChange={save.reset} />{" "}
            {words[name]}
          </label>
        ))}
        {NUMBERS.map(([name, min, max]) => (
          <label key={name} className="tick">
            <input
              type="number"
              name={name}
              min={min}
              max={max}
              required
              defaultValue={project.workflow[name]}
              onChange={save.reset}
            />{" "}
            {words[name]}
          </label>
        ))}
        <small>{words.hint}</small>
        <div className="form-row">
          <button className="primary" disabled={save.isPending}>
            {words.save}
          </button>
          <span className="good" role="status">
            {save.isSuccess && words.saved}
          </span>
        </div>
      </Form>
      <Problem error={save.error} />
    </Card>
  );
}

function DeletionCard({ project }: { project: Project }) {
  const [name, setName] = useState("");
  const [, navigate] = useLocation();
  const remove = useMutation({
    mutationFn: () =>
      answer(api.POST("/api/projects/{project_id}/deletion", { ...inProject(project.id), body: { name } })),
    onSuccess: () => navigate("/"),
  });
  const prompt = t.deletion.type(project.name);
  return (
    <Card title={t.deletion.title}>
      <p className="muted">{t.deletion.hint}</p>
      <Form className="form-row" onSubmit={() => remove.mutate()}>
        <input aria-label={prompt} placeholder={prompt} value={name} onChange={({ target }) => setName(target.value)} />
        <button className="problem" disabled={name.trim() !== project.name.trim()}>
          {t.deletion.start}
        </button>
      </Form>
      <Problem error={remove.error} />
    </Card>
  );
}
