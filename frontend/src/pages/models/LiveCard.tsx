import { Link } from "wouter";

import { api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import type { Layer } from "../../api/types";
import { Card } from "../../components/Card";
import { NoModel } from "../../components/NoModel";
import { Problem } from "../../components/Problem";
import { Scores } from "../../components/Scores";
import { t } from "../../i18n";
import { useSteering } from "./LoopCard";
import type { ModelsProps } from "./ModelsPage";

export function LiveCard({ project, learning }: ModelsProps) {
  const live = project.live_model;
  const steer = useSteering(project.id);
  const serve = useProjectAction(project.id, (layers: Record<string, number>) =>
    api.PUT("/api/projects/{project_id}/learning/layers", { ...inProject(project.id), body: { layers } }),
  );
  const words = t.models.live;
  const chosen = serve.isPending ? serve.variables : learning.layers;
  const choose = (layer: Layer, number: number) =>
    serve.mutate(Object.fromEntries(Object.entries({ ...chosen, [layer]: number }).filter(([, own]) => own)));
  if (!live)
    return (
      <Card title={words.title}>
        <NoModel project={project} />
      </Card>
    );
  return (
    <Card title={words.title}>
      <Link className="link" href={`/projects/${project.id}/models/${live.number}`}>
        {t.model.live(live.number, live.name, live.trained_on)}
      </Link>
      <Scores version={live} />
      {learning.is_held && (
        <p className="banner">
          {words.held} <button onClick={() => steer.mutate({ is_held: false })}>{words.release}</button>
        </p>
      )}
      <details open={Object.keys(learning.layers).length > 0 || undefined}>
        <summary>{words.byLayer}</summary>
        <div className="form">
          {(Object.keys(t.models.layers) as Layer[]).map((layer) => (
            <label key={layer} className="beside-label">
              {t.models.layers[layer]}
              <select value={chosen[layer] ?? 0} onChange={({ target }) => choose(layer, Number(target.value))}>
                <option value={0}>{words.theLiveOne}</option>
                {learning.stored
                  .filter(({ layers }) => layers.includes(layer))
                  .map(({ number, name }) => (
                    <option key={number} value={number}>
                      {t.models.named(number, name)}
                    </option>
                  ))}
              </select>
            </label>
          ))}
          <small>{words.byLayerHint}</small>
        </div>
      </details>
      <Problem error={serve.error ?? steer.error} />
    </Card>
  );
}
