import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { answer, api, inProject } from "../../api/client";
import { whileIndexing } from "../../api/projects";
import type { components } from "../../api/schema";
import type { Project } from "../../api/types";
import { Card } from "../../components/Card";
import { Dialog } from "../../components/Dialog";
import { Pager } from "../../components/Pager";
import { QuoteLink } from "../../components/Quotes";
import { measureName } from "../../components/Scores";
import { Unready } from "../../components/Unready";
import { language, t } from "../../i18n";
import { kindOf, labelName } from "../labels";

type Agreement = components["schemas"]["Agreement"];
type Confusion = Agreement["confusions"][number];

interface GroupProps {
  project: Project;
  group: Agreement;
}

const words = t.agreement;
const named = (project: Project, measure: string, label: string | undefined) =>
  labelName(project.schema, kindOf(measure), label || null);
const titleOf = (project: Project, { measure, labels }: Confusion) =>
  `${measureName(measure)}: ${labels.map((own) => named(project, measure, own)).join(" / ")}`;

export function AgreementCards({ project }: { project: Project }) {
  const query = useQuery({
    queryKey: ["project", project.id, "agreement"],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/agreement", inProject(project.id))),
    refetchInterval: whileIndexing,
  });
  if (!query.data?.groups.length)
    return (
      <Card title={words.title}>{query.data ? <p className="muted">{words.none}</p> : <Unready query={query} />}</Card>
    );
  return query.data.groups.map((group) => (
    <Card
      key={group.beginning}
      title={`${words.title} · ${words.beginnings[group.beginning]}`}
      action={<small>{words.comparisons(group.comparisons)}</small>}
    >
      {group.beginning === "assisted" && <p className="muted">{words.inflated}</p>}
      <div className="side-by-side">
        <Layers project={project} group={group} />
        <div className="column">
          <Confusions project={project} group={group} />
          <Pairs group={group} />
        </div>
      </div>
    </Card>
  ));
}

function Layers({ project, group }: GroupProps) {
  return (
    <table className="plain numbers">
      <thead>
        <tr>
          <th>{words.layer}</th>
          <th>F1</th>
          <th>{words.alpha}</th>
          <th>{words.items}</th>
        </tr>
      </thead>
      {group.layers.map(({ measure, f1, alpha, items, labels }) => (
        <tbody key={measure}>
          <tr className="total">
            <th scope="row">{measureName(measure)}</th>
            <td>{f1.toFixed(1)}</td>
            <td>{alpha?.toFixed(2) ?? "–"}</td>
            <td>{items.toLocaleString(language)}</td>
          </tr>
          {labels.map((own) => (
            <tr key={own.label}>
              <td>{named(project, measure, own.label)}</td>
              <td>{own.f1.toFixed(1)}</td>
              <td />
              <td>{own.items.toLocaleString(language)}</td>
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}

function Pairs({ group: { layers, pairs } }: { group: Agreement }) {
  return (
    <table className="plain numbers">
      <thead>
        <tr>
          <th>{words.pair}</th>
          <th>{words.documents}</th>
          {layers.map(({ measure }) => (
            <th key={measure}>{measureName(measure)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {pairs.map(({ people, documents, f1 }) => (
          <tr key={people.join()}>
            <td>{people.join(", ")}</td>
            <td>{documents}</td>
            {layers.map(({ measure }) => (
              <td key={measure}>{f1[measure]?.toFixed(1) ?? "–"}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Confusions(props: GroupProps) {
  const [shown, show] = useState<Confusion>();
  return (
    <div className="label-counts">
      {props.group.confusions.length > 0 && <small>{words.confusions}</small>}
      {props.group.confusions.map((own) => (
        <button key={[own.measure, ...own.labels].join()} onClick={() => show(own)}>
          {titleOf(props.project, own)} <b>{own.count.toLocaleString(language)}</b>
        </button>
      ))}
      {shown && (
        <Dialog title={titleOf(props.project, shown)} className="form-dialog" onClose={() => show(undefined)}>
          <Examples confusion={shown} {...props} />
        </Dialog>
      )}
    </div>
  );
}

function Examples({
  project,
  group,
  confusion: {
    measure,
    labels: [one = "", other],
  },
}: GroupProps & { confusion: Confusion }) {
  const [page, turn] = useState(1);
  const query = { beginning: group.beginning, measure, one, other, page };
  const examples = useQuery({
    queryKey: ["project", project.id, "examples", query],
    queryFn: () =>
      answer(
        api.GET("/api/projects/{project_id}/agreement/examples", {
          params: { path: { project_id: project.id }, query },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  if (!examples.data) return <Unready query={examples} />;
  return (
    <>
      <ul className="report" tabIndex={0}>
        {examples.data.rows.map(({ document_id, quotes, people, labels }, index) => (
          <li key={index}>
            <QuoteLink project={project.id} document={document_id} quotes={quotes} />
            <p className="muted">
              {people.map((person, at) => `${person}: ${named(project, measure, labels[at])}`).join(" · ")}
            </p>
          </li>
        ))}
      </ul>
      <Pager page={page} pages={examples.data.pages} turn={turn} />
    </>
  );
}
