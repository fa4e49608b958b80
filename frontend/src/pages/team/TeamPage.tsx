import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";

import { answer, api, inProject } from "../../api/client";
import { whileIndexing } from "../../api/projects";
import type { components } from "../../api/schema";
import type { Project } from "../../api/types";
import { Card } from "../../components/Card";
import { Chart, DAY_MS } from "../../components/Chart";
import { Unready } from "../../components/Unready";
import { KINDS, labelsOf } from "../../editor/model/rules";
import { language, say, t } from "../../i18n";
import { ProjectSection, type SectionProps } from "../ProjectSection";
import { AgreementCards } from "./AgreementCards";

type Dashboard = components["schemas"]["Dashboard"];

const words = t.dashboard;

export default function TeamPage(props: SectionProps) {
  const query = useQuery({
    queryKey: ["project", props.id, "dashboard"],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/dashboard", inProject(props.id))),
    refetchInterval: whileIndexing,
  });
  const dashboard = query.data?.dashboard;
  return (
    <ProjectSection section="team" {...props}>
      {(project) =>
        dashboard ? (
          <>
            {query.data?.is_indexing && <small>{t.indexing}</small>}
            <People project={project} people={dashboard.people} />
            <div className="side-by-side">
              <Progress days={dashboard.days} />
              <Labels project={project} counts={dashboard.labels} />
            </div>
            <AgreementCards project={project} />
          </>
        ) : (
          <Unready query={query} />
        )
      }
    </ProjectSection>
  );
}

function People({ project, people }: { project: Project; people: Dashboard["people"] }) {
  const columns = Object.keys(words.columns) as (keyof typeof words.columns)[];
  return (
    <Card title={words.people}>
      <table className="plain numbers">
        <thead>
          <tr>
            <td />
            {columns.map((column) => (
              <th key={column} title={words.columns[column][1]}>
                {words.columns[column][0]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {people.map((person) => (
            <tr key={person.name}>
              <th scope="row">
                <Link
                  className="link"
                  href={`/projects/${project.id}/search?person=${encodeURIComponent(person.name)}`}
                >
                  {person.name}
                </Link>{" "}
                {!person.is_member && <span className="badge">{words.left}</span>}
                {person.unread > 0 && (
                  <small className="caution" title={words.unreadHint}>
                    {words.unread(person.unread)}
                  </small>
                )}
              </th>
              {columns.map((column) => (
                <td key={column}>
                  {person[column]?.toLocaleString(language) ?? "–"}
                  {column === "test_f1" && person.tests > 0 && <small> ({person.tests})</small>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Progress({ days }: { days: Dashboard["days"] }) {
  const series = (["annotated", "imported"] as const).map((source) => {
    const points = days.map((own) => ({ x: Date.parse(own.day) / DAY_MS, y: own[source] }));
    return { name: words[source], points: points.at(-1)?.y ? [{ x: (points[0]?.x ?? 0) - 1, y: 0 }, ...points] : [] };
  });
  return (
    <section className="card">
      {days.length ? (
        <Chart title={words.progress} xLabel={words.day} series={series} fromZero byDay />
      ) : (
        <p className="muted">{words.noGold}</p>
      )}
    </section>
  );
}

function Labels({ project, counts }: { project: Project; counts: Dashboard["labels"] }) {
  return (
    <Card title={words.labels}>
      {KINDS.filter((kind) => labelsOf(project.schema, kind).length).map((kind) => (
        <div key={kind} className="label-counts">
          <small>{t.schema.kinds[kind]}</small>
          {labelsOf(project.schema, kind).map(({ id, name }) => (
            <Link
              key={id}
              className="button"
              href={`/projects/${project.id}/search?label=${encodeURIComponent(`${kind}:${id}`)}`}
            >
              {say(name)} <b>{(counts[`${kind}:${id}`] ?? 0).toLocaleString(language)}</b>
            </Link>
          ))}
        </div>
      ))}
    </Card>
  );
}
