import { useQuery } from "@tanstack/react-query";

import { answer, api, inProject } from "../../api/client";
import { Card } from "../../components/Card";
import { Unready } from "../../components/Unready";
import { t } from "../../i18n";
import { Chart } from "../../components/Chart";

export function HistoryCards({ project }: { project: number }) {
  const history = useQuery({
    queryKey: ["project", project, "history"],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/learning/history", inProject(project))),
  });
  if (!history.data) return <Unready query={history} />;
  const { scores, effort } = history.data;
  const words = t.models.history;
  const byModel = [...new Set(scores.map(({ name }) => name))].map((name) => ({
    name,
    points: scores
      .filter((point) => point.name === name)
      .map((point) => ({ x: point.documents, y: point.f1, isHollow: point.has_too_few_scored })),
  }));
  const costs = (cost: "corrections" | "seconds") =>
    [false, true].map((isEvaluation) => ({
      name: isEvaluation ? words.unaided : words.aided,
      points: effort
        .filter((point) => point.is_evaluation === isEvaluation)
        .map((point) => ({ x: point.finished, y: point[cost] })),
    }));
  return (
    <Card title={words.title}>
      <div className="charts">
        {scores.length > 0 && <Chart title={words.score} xLabel={words.learnedFrom} series={byModel} fromZero />}
        {effort.length > 0 &&
          (["corrections", "seconds"] as const).map((cost) => (
            <Chart key={cost} title={words[cost]} xLabel={words.finished} series={costs(cost)} fromZero />
          ))}
      </div>
      {scores.some((point) => point.has_too_few_scored) && <small>{words.hollow}</small>}
      {!scores.length && <small>{words.noScores}</small>}
      {!effort.length && <small>{words.noEffort}</small>}
    </Card>
  );
}
