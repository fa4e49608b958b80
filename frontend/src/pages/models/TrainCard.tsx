import { useState } from "react";

import { api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import { useReleases } from "../../api/projects";
import type { components } from "../../api/schema";
import type { Learning } from "../../api/types";
import { Card } from "../../components/Card";
import { Form } from "../../components/Form";
import { JobRows } from "../../components/JobRows";
import { Problem } from "../../components/Problem";
import { say, t } from "../../i18n";
import { JobCourse } from "./JobCourse";
import type { ModelsProps } from "./ModelsPage";

type ModelName = components["schemas"]["NewTrainingRequest"]["model"];
type Setting = Learning["trainable"][number]["settings"][number];

const ENOUGH_FOR_JOINT = 100;

export function TrainCard({ project, learning, jobs }: ModelsProps) {
  const [chosen, choose] = useState<ModelName>(learning.gold.train < ENOUGH_FOR_JOINT ? "quick" : "joint");
  const model = learning.trainable.find(({ name }) => name === chosen);
  const { data: releases = [] } = useReleases(project.id);
  const [release, chooseRelease] = useState<number>();
  const obstacle = !release && model?.obstacle;
  const train = useProjectAction(project.id, (fields: Record<string, string>) =>
    api.POST("/api/projects/{project_id}/trainings", {
      ...inProject(project.id),
      body: {
        model: chosen,
        release,
        settings: Object.fromEntries(Object.entries(fields).filter(([, value]) => value.trim())),
      },
    }),
  );
  const words = t.models.train;
  const unlearned = model?.unlearned.map((layer) => t.models.layers[layer]) ?? [];
  return (
    <Card title={words.title}>
      <Form onSubmit={(fields: Record<string, string>) => train.mutate(fields)}>
        <div className="form-row">
          <select aria-label={words.which} value={chosen} onChange={({ target }) => choose(target.value as ModelName)}>
            {learning.trainable.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <span className="muted">{model && say(model.purpose)}</span>
          <button className="primary" disabled={train.isPending || Boolean(obstacle)}>
            {words.start}
          </button>
        </div>
        {releases.length > 0 && (
          <label className="tick">
            {t.releases.train}{" "}
            <select onChange={({ target }) => chooseRelease(Number(target.value) || undefined)}>
              <option value="">{t.releases.today}</option>
              {releases.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          </label>
        )}
        {obstacle && <p className="caution">{say(obstacle)}</p>}
        {!obstacle && !release && (
          <small>
            {words.gold(learning.gold)} {learning.gold.copies > 0 && words.copies(learning.gold.copies)}{" "}
            {unlearned.length > 0 && <strong className="caution">{words.unlearned(unlearned)}</strong>}
          </small>
        )}
        <details>
          <summary>{words.settings}</summary>
          <div className="form settings" key={chosen}>
            {model?.settings.map((setting) => (
              <SettingField key={setting.name} setting={setting} />
            ))}
          </div>
        </details>
      </Form>
      <Problem error={train.error} />
      <JobRows project={project.id} jobs={jobs} kinds={["train"]}>
        {(job) => <JobCourse key={job.state} project={project.id} job={job.id} />}
      </JobRows>
      <JobRows project={project.id} jobs={jobs} kinds={["retrain"]} />
    </Card>
  );
}

/** Left blank, it is not sent, so a default that depends on another setting still follows it. */
function SettingField({ setting }: { setting: Setting }) {
  const { name, choices, description } = setting;
  return (
    <label>
      <code>{name}</code>
      {choices.length ? (
        <select name={name} defaultValue="">
          {choices.map((choice) => (
            <option key={choice} value={choice === setting.default ? "" : choice}>
              {choice}
            </option>
          ))}
        </select>
      ) : (
        <input name={name} placeholder={setting.default} autoComplete="off" />
      )}
      <small>{say(description)}</small>
    </label>
  );
}
