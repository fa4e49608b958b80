import type { Version } from "../api/types";
import { t } from "../i18n";

export const measureName = (measure: string) => t.models.measures[measure] ?? measure;

/** A layer or label that the evaluation set has no gold for has no score. */
export const scoredF1 = (score: Version["scores"][string] | undefined) => (score?.gold ? score.f1 : undefined);

export const f1Of = ({ scores }: Version, measure: string) => scoredF1(scores[measure])?.toFixed(1) ?? "–";

/** A model's F1 for each layer, and how far to trust it. */
export function Scores({ version }: { version: Version }) {
  return (
    <>
      {version.headline.length > 0 && (
        <dl className="figures small" data-rough={version.has_too_few_scored || undefined}>
          {version.headline.map((measure) => (
            <div key={measure}>
              <dt>{measureName(measure)}</dt>
              <dd>{f1Of(version, measure)}</dd>
            </div>
          ))}
        </dl>
      )}
      <ScoreBasis version={version} />
    </>
  );
}

export function ScoreBasis({ version }: { version: Version }) {
  const scored = version.evaluated_on;
  return (
    <small>
      {scored ? t.model.scoredOn(scored) : t.model.unscored}{" "}
      {scored > 0 && version.has_too_few_scored && <strong className="caution">{t.model.tooFew}</strong>}
      {!version.finds_spans && ` ${t.models.version.givenSpans}`}
    </small>
  );
}
