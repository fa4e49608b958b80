import { Fragment } from "react";
import { Link } from "wouter";

import { api } from "../../api/client";
import { inVersion, useProjectAction, useVersion } from "../../api/models";
import type { VersionDetail } from "../../api/types";
import { Card } from "../../components/Card";
import { JobRows } from "../../components/JobRows";
import { Problem } from "../../components/Problem";
import { measureName, ScoreBasis, scoredF1 } from "../../components/Scores";
import { Unready } from "../../components/Unready";
import { t } from "../../i18n";
import { inSchemaOrder, kindOf, labelName } from "../labels";
import type { ModelsProps } from "./ModelsPage";

export function Comparison({ numbers, project, jobs }: ModelsProps & { numbers: [number, number] }) {
  const [first, second] = [useVersion(project.id, numbers[0]), useVersion(project.id, numbers[1])];
  const score = useProjectAction(project.id, (number: number) =>
    api.POST("/api/projects/{project_id}/models/{number}/score", inVersion(project.id, number)),
  );
  if (!first.data || !second.data) return <Unready query={first.data ? second : first} />;
  const pair = [first.data, second.data];
  const isFair = first.data.evaluation_key === second.data.evaluation_key;
  const labelsIn = (version: VersionDetail, measure: string) =>
    version.breakdowns?.find((own) => own.measure === measure)?.labels ?? {};
  const settings = [...new Set(pair.flatMap((own) => Object.keys(own.settings)))].filter(
    (name) => first.data.settings[name] !== second.data.settings[name],
  );
  const words = t.models.comparison;
  const plainRow = (name: string, value: (version: VersionDetail) => string | number | undefined) => (
    <tr key={name}>
      <th>{name}</th>
      {pair.map((version) => (
        <td key={version.number}>{value(version) ?? "–"}</td>
      ))}
      <td />
    </tr>
  );
  return (
    <Card title={words.title} className="narrow">
      {isFair ? (
        <ScoreBasis version={first.data} />
      ) : (
        <p className="banner">
          {words.unfair}{" "}
          {pair.every((own) => own.has_weights) && (
            <button onClick={() => numbers.forEach((number) => score.mutate(number))}>{words.scoreBoth}</button>
          )}
        </p>
      )}
      <Problem error={score.error} />
      <JobRows project={project.id} jobs={jobs} kinds={["score"]} newest={score.isSuccess && !isFair ? 1 : 0} />
      <table className="numbers">
        <thead>
          <tr>
            <td />
            {pair.map(({ number, name }) => (
              <th key={number}>
                <Link className="link" href={`/projects/${project.id}/models/${number}`}>
                  {t.models.named(number, name)}
                </Link>
              </th>
            ))}
            <th>{words.change}</th>
          </tr>
        </thead>
        <tbody>
          {plainRow(t.models.versions.learnedFrom, (own) => own.trained_on)}
          {plainRow(t.models.versions.scoredOn, (own) => own.evaluated_on)}
          {[...new Set(pair.flatMap(({ headline }) => headline))].map((measure) => (
            <Fragment key={measure}>
              <Row
                name={`${measureName(measure)} F1`}
                f1s={pair.map((own) => scoredF1(own.scores[measure]))}
                isFair={isFair}
                isTotal
              />
              {inSchemaOrder(
                project.schema,
                kindOf(measure),
                pair.flatMap((own) => Object.keys(labelsIn(own, measure))),
              ).map((id) => (
                <Row
                  key={id}
                  name={labelName(project.schema, kindOf(measure), id)}
                  f1s={pair.map((own) => scoredF1(labelsIn(own, measure)[id]))}
                  isFair={isFair}
                />
              ))}
            </Fragment>
          ))}
          {settings.map((name) => plainRow(name, (own) => own.settings[name]))}
        </tbody>
      </table>
    </Card>
  );
}

function Row({
  name,
  f1s,
  isFair,
  isTotal,
}: {
  name: string;
  f1s: (number | undefined)[];
  isFair: boolean;
  isTotal?: boolean;
}) {
  const [before, after] = f1s;
  const change = isFair && before !== undefined && after !== undefined ? after - before : 0;
  return (
    <tr className={isTotal ? "total" : undefined}>
      <th>{name}</th>
      {f1s.map((f1, index) => (
        <td key={index}>{f1?.toFixed(1) ?? "–"}</td>
      ))}
      <td className={change > 0 ? "good" : "problem"}>
        {change ? `${change > 0 ? "+" : "−"}${Math.abs(change).toFixed(1)}` : ""}
      </td>
    </tr>
  );
}
