/** One layer's scores by label, its confusions, and the errors behind any of them. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";

import { answer, api } from "../../api/client";
import { inVersion } from "../../api/models";
import type { components } from "../../api/schema";
import type { Project, VersionDetail } from "../../api/types";
import { Card } from "../../components/Card";
import { Pager } from "../../components/Pager";
import { measureName, ScoreBasis } from "../../components/Scores";
import { Unready } from "../../components/Unready";
import { t } from "../../i18n";
import { inSchemaOrder, kindOf, labelName } from "../labels";
import { QuoteLink } from "../../components/Quotes";

type Score = components["schemas"]["Score"];
type Breakdown = components["schemas"]["Breakdown"];

/** A label that is blank stands for none. */
interface Filter {
  measure: string;
  gold?: string;
  predicted?: string;
  page: number;
}

export function Scorecard({ project, version }: { project: Project; version: VersionDetail }) {
  // Kept in the address, so that Back from a document returns to the same errors.
  const [address, setAddress] = useSearchParams();
  const breakdowns = version.breakdowns ?? [];
  const breakdown = breakdowns.find(({ measure }) => measure === address.get("measure")) ?? breakdowns[0];
  const words = t.models.scorecard;
  if (!breakdown)
    return (
      <Card title={words.title}>
        <ScoreBasis version={version} />
      </Card>
    );
  const { measure, labels } = breakdown;
  const [gold, predicted] = [address.get("gold") ?? undefined, address.get("predicted") ?? undefined];
  const filter = { measure, gold, predicted, page: Number(address.get("page")) || 1 };
  const choose = (next: Partial<Filter>) =>
    setAddress(
      Object.entries(next).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]])),
      { replace: true },
    );
  const ids = inSchemaOrder(project.schema, kindOf(measure), Object.keys(labels));
  const name = (id: string | null) => labelName(project.schema, kindOf(measure), id);
  const tabs = (
    <div className="tabs">
      {breakdowns.map((own) => (
        <button key={own.measure} aria-pressed={own === breakdown} onClick={() => choose({ measure: own.measure })}>
          {measureName(own.measure)}
        </button>
      ))}
    </div>
  );
  return (
    <Card title={words.title} action={tabs}>
      <table className="numbers" aria-label={words.byLabel}>
        <thead>
          <tr>
            {[words.label, words.precision, words.recall, "F1", words.inGold].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          <ScoreRow name={words.all} score={version.scores[measure]} isTotal />
          {ids.map((id) => (
            <ScoreRow key={id} name={name(id)} score={labels[id]} />
          ))}
        </tbody>
      </table>
      <h3>{words.confusions}</h3>
      <small>{words.confusionsHint}</small>
      <Matrix breakdown={breakdown} ids={ids} name={name} filter={filter} choose={choose} />
      {version.has_weights && (
        <Errors project={project.id} number={version.number} name={name} filter={filter} choose={choose} />
      )}
    </Card>
  );
}

function ScoreRow({ name, score, isTotal }: { name: string; score: Score | undefined; isTotal?: boolean }) {
  return (
    <tr className={isTotal ? "total" : undefined}>
      <th>{name}</th>
      {(["p", "r", "f1"] as const).map((figure) => (
        <td key={figure}>{score?.[figure].toFixed(1)}</td>
      ))}
      <td>{score?.gold}</td>
    </tr>
  );
}

interface FilterProps {
  name: (id: string | null) => string;
  filter: Filter;
  choose: (filter: Partial<Filter>) => void;
}

function Matrix({ breakdown, ids, name, filter, choose }: FilterProps & { breakdown: Breakdown; ids: string[] }) {
  const labels = [...ids, null];
  const counts = new Map(breakdown.confusions.map((own) => [JSON.stringify([own.gold, own.predicted]), own.count]));
  const worst = Math.max(...breakdown.confusions.map((own) => (own.gold === own.predicted ? 1 : own.count)));
  function cell(gold: string | null, predicted: string | null) {
    const count = counts.get(JSON.stringify([gold, predicted]));
    if (!count || gold === predicted) return count;
    const own = { gold: gold ?? "", predicted: predicted ?? "" };
    const isChosen = filter.gold === own.gold && filter.predicted === own.predicted;
    return (
      <button
        aria-label={`${t.models.scorecard.mixUp(name(gold), name(predicted))}: ${count}`}
        aria-pressed={isChosen}
        style={{ background: `color-mix(in srgb, var(--bad) ${6 + (30 * count) / worst}%, var(--surface))` }}
        onClick={() => choose({ measure: filter.measure, ...(!isChosen && own) })}
      >
        {count}
      </button>
    );
  }
  return (
    <div className="scrolls">
      <table className="confusions" aria-label={t.models.scorecard.confusions}>
        <thead>
          <tr>
            <td />
            {labels.map((id) => (
              <th key={id}>{name(id)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {labels.map((gold) => (
            <tr key={gold}>
              <th>{name(gold)}</th>
              {labels.map((predicted) => (
                <td key={predicted} className={gold && gold === predicted ? "right" : undefined}>
                  {cell(gold, predicted)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Errors({ project, number, name, filter, choose }: FilterProps & { project: number; number: number }) {
  const errors = useQuery({
    queryKey: ["project", project, "version", number, "errors", filter],
    queryFn: () =>
      answer(
        api.GET("/api/projects/{project_id}/models/{number}/errors", {
          params: { ...inVersion(project, number).params, query: filter },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  if (!errors.data) return <Unready query={errors} />;
  const words = t.models.scorecard;
  return (
    <>
      <div className="spread">
        <h3>{words.errors(errors.data.count)}</h3>
        {filter.gold !== undefined && (
          <button onClick={() => choose({ measure: filter.measure })}>{words.showAll}</button>
        )}
      </div>
      <table className="quoted" aria-label={words.errors(errors.data.count)}>
        <thead>
          <tr>
            <th>{words.place}</th>
            <th>{words.gold}</th>
            <th>{words.predicted}</th>
          </tr>
        </thead>
        <tbody>
          {errors.data.rows.map((error, index) => (
            <tr key={index}>
              <td title={error.document}>
                <QuoteLink project={project} document={error.document_id} quotes={error.quotes} />
              </td>
              <td>{name(error.gold)}</td>
              <td>{name(error.predicted)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager page={filter.page} pages={errors.data.pages} turn={(page) => choose({ ...filter, page })} />
    </>
  );
}
