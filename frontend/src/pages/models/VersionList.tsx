import { useState } from "react";
import { Link, useLocation } from "wouter";

import { useVersions } from "../../api/models";
import { Card } from "../../components/Card";
import { Pager } from "../../components/Pager";
import { f1Of, measureName } from "../../components/Scores";
import { Unready } from "../../components/Unready";
import { formatTime, t } from "../../i18n";
import type { ModelsProps } from "./ModelsPage";

export const megabytes = (bytes: number) => Math.ceil(bytes / 1024 ** 2);

export function VersionList({ project, learning }: ModelsProps) {
  const [page, turn] = useState(1);
  const [ticked, setTicked] = useState<number[]>([]);
  const [, navigate] = useLocation();
  const versions = useVersions(project.id, page);
  const rows = versions.data?.rows ?? [];
  const measures = [...new Set(rows.flatMap(({ headline }) => headline))];
  const [base, words] = [`/projects/${project.id}/models`, t.models.versions];
  const serving = [project.live_model?.number, ...Object.values(learning.layers)];
  const tick = (number: number) =>
    setTicked(ticked.includes(number) ? ticked.filter((own) => own !== number) : [...ticked.slice(-1), number]);
  const compare = rows.length > 1 && (
    <button
      disabled={ticked.length < 2}
      onClick={() => navigate(`${base}/${Math.min(...ticked)}/against/${Math.max(...ticked)}`)}
    >
      {ticked.length < 2 ? words.tickTwo : words.compare}
    </button>
  );
  return (
    <Card title={words.title} action={compare}>
      {!versions.data && <Unready query={versions} />}
      {versions.data?.count === 0 && <p className="muted">{words.none}</p>}
      {rows.length > 0 && (
        <table className="numbers">
          <thead>
            <tr>
              <th>{t.model.title}</th>
              <th>{words.encoder}</th>
              <th>{words.learnedFrom}</th>
              {measures.map((measure) => (
                <th key={measure}>{measureName(measure)}</th>
              ))}
              <th>{words.scoredOn}</th>
              <th>{words.trained}</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((version) => (
              <tr key={version.number} data-rough={version.has_too_few_scored || undefined}>
                <th>
                  <input
                    type="checkbox"
                    aria-label={words.tick(version.number)}
                    checked={ticked.includes(version.number)}
                    onChange={() => tick(version.number)}
                  />{" "}
                  <Link className="link" href={`${base}/${version.number}`}>
                    {t.models.named(version.number, version.name)}
                  </Link>{" "}
                  {serving.includes(version.number) && <span className="badge good">{words.live}</span>}
                  {!version.has_weights && (
                    <span className="badge">{version.is_damaged ? words.damaged : words.pruned}</span>
                  )}
                </th>
                <td className="muted">{version.encoder}</td>
                <td>{version.trained_on}</td>
                {measures.map((measure) => (
                  <td key={measure} className="score">
                    {f1Of(version, measure)}
                  </td>
                ))}
                <td>
                  {version.evaluated_on}{" "}
                  {version.evaluated_on > 0 && version.has_too_few_scored && (
                    <span className="caution">{words.tooFew}</span>
                  )}
                </td>
                <td className="muted">{formatTime(version.created_at)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Pager page={page} pages={versions.data?.pages} turn={turn} />
      {rows.length > 0 && (
        <small>{words.budget(megabytes(learning.stored_bytes), megabytes(learning.budget_bytes))}</small>
      )}
    </Card>
  );
}
