import { useJob } from "../../api/models";
import { language, say, t } from "../../i18n";
import { Chart } from "../../components/Chart";

/** A training's curves and log, live while it runs. */
export function JobCourse({ project, job }: { project: number; job: number }) {
  const { curve = [], log = [], total, state } = useJob(project, job).data ?? {};
  const words = t.models.course;
  const losses = curve.map(({ step, loss }) => ({ x: step, y: loss }));
  const scores = curve.flatMap(({ step, dev_f1 }) => (dev_f1 === undefined ? [] : { x: step, y: dev_f1 }));
  const xEnd = Math.max(losses.at(-1)?.x ?? 0, (state === "running" && total) || 0);
  const axis = { xLabel: words.step, xEnd };
  return (
    <>
      {losses.length > 0 && (
        <div className="charts">
          <Chart title={words.loss} series={[{ name: words.loss, points: losses }]} fromZero {...axis} />
          {scores.length > 0 && <Chart title={words.dev} series={[{ name: "F1", points: scores }]} {...axis} />}
        </div>
      )}
      {log.length > 0 && (
        <details>
          <summary>{words.log}</summary>
          <ul className="report" tabIndex={0}>
            {log.map(({ at, text }, index) => (
              <li key={index}>
                <time className="muted">{new Date(at).toLocaleTimeString(language)}</time> {say(text)}
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
