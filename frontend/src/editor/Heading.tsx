import { Link } from "wouter";

import type { OpenDocument, Project } from "../api/types";
import { say, t } from "../i18n";
import { Feedback } from "./review/Feedback";
import { spanChoices } from "./model/rules";

const TITLE = /^(title|headline|(新闻|文章)?标题)$/i;

/** What stands above the text: anything special about this document, and its title. */
export function Heading({ project, document }: { project: Project; document: OpenDocument }) {
  const { report_time } = document.meta;
  const title = Object.entries(document.meta).find(([key]) => TITLE.test(key))?.[1];
  const banner = bannerFor(project, document);
  return (
    <>
      {banner && (
        <p className="banner">
          {banner} {document.has_other_own_work && <Link href="?own">{t.editor.showOwn}</Link>}
          {banner === t.editor.noSchema && project.role === "manager" && (
            <Link href={`/projects/${project.id}/schema`}>{t.editor.openSchema}</Link>
          )}
        </p>
      )}
      <Feedback project={project} document={document} />
      {document.reason && !banner && <small className="reason">{t.editor.why + say(document.reason)}</small>}
      <h1 className={typeof title === "string" ? undefined : "unseen"}>
        {typeof title === "string" ? title : document.name}
      </h1>
      {typeof report_time === "string" && <small>{report_time}</small>}
    </>
  );
}

function bannerFor(project: Project, document: OpenDocument): string | false {
  if (!spanChoices(project.schema).length) return t.editor.noSchema;
  const { standing, review } = document;
  if (review) {
    const [first, second] = review.people;
    return second ? t.review.several(review.people) : first ? t.review.one(first) : t.review.reopened;
  }
  if (standing === "gold" || standing === "outdone") return t.editor[standing];
  if (standing !== "open" && standing !== "review") return t.review.standings[standing];
  if (document.other_claimant) return t.editor.claimed(document.other_claimant);
  return document.split === "evaluation" && t.editor.evaluation;
}
