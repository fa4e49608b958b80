import { api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import type { components } from "../../api/schema";

import { Card } from "../../components/Card";
import { Options } from "../../components/Form";
import { Problem } from "../../components/Problem";

import { t } from "../../i18n";
import { labelOptions } from "../labels";
import type { ModelsProps } from "./ModelsPage";

type Steering = components["schemas"]["PatchedSteeringRequest"];

export const useSteering = (project: number) =>
  useProjectAction(project, (body: Steering) =>
    api.PATCH("/api/projects/{project_id}/learning", { ...inProject(project), body }),
  );

export function LoopCard({ project, learning }: ModelsProps) {
  const steer = useSteering(project.id);
  const { retraining, strategy, rare_label } = { ...learning, ...(steer.isPending && steer.variables) };
  const labels = labelOptions(project.schema);
  const rare = rare_label in labels ? rare_label : (Object.keys(labels)[0] ?? "");
  const words = t.models.loop;
  return (
    <Card title={words.title}>
      <div className="form">
        <label>
          {words.strategy}
          <select
            value={strategy}
            onChange={({ target }) => steer.mutate({ strategy: target.value as typeof strategy, rare_label: rare })}
          >
            <Options names={words.strategies} />
          </select>
        </label>
        {strategy === "rare-label" && (
          <select
            aria-label={words.label}
            value={rare}
            onChange={({ target }) => steer.mutate({ rare_label: target.value })}
          >
            <Options names={labels} />
          </select>
        )}
        <small>{words.strategyHints[strategy]}</small>
        <label>
          {words.retraining}
          <select
            value={retraining}
            onChange={({ target }) => steer.mutate({ retraining: target.value as typeof retraining })}
          >
            <Options names={words.retrainings} />
          </select>
        </label>
        <small>{words.retrainingHints[retraining]}</small>
      </div>
      <Problem error={steer.error} />
    </Card>
  );
}
