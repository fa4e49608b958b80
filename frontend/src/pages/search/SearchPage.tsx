import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";

import { answer, api } from "../../api/client";
import { whileIndexing } from "../../api/projects";
import type { Project, Search } from "../../api/types";
import { Options } from "../../components/Form";
import { Pager } from "../../components/Pager";
import { QuoteLink } from "../../components/Quotes";
import { Tabs } from "../../components/Tabs";
import { Unready } from "../../components/Unready";
import { t } from "../../i18n";
import { labelOptions, nameOfLabel } from "../labels";
import { DocumentBadges } from "../project/DocumentList";
import { ProjectSection, type SectionProps } from "../ProjectSection";
import { BulkBar } from "./BulkBar";
import { Consistency } from "./Consistency";

const FIELDS = ["text", "label", "words", "state", "person", "meta_key", "meta_value"] as const;

export default function SearchPage(props: SectionProps) {
  const [address, setAddress] = useSearchParams();
  const tab = address.has("consistency") ? "consistency" : "documents";
  return (
    <ProjectSection section="search" {...props}>
      {(project) => (
        <>
          <div className="spread">
            <Tabs
              names={t.search.tabs}
              chosen={tab}
              choose={(own) => setAddress(own === "consistency" ? { consistency: "" } : {})}
            />
          </div>
          {tab === "consistency" ? <Consistency project={project} /> : <Documents project={project} />}
        </>
      )}
    </ProjectSection>
  );
}

function Documents({ project }: { project: Project }) {
  // Kept in the address, so that Back from a hit returns to the same list.
  const [address, setAddress] = useSearchParams();
  const given = Object.fromEntries(
    FIELDS.flatMap((name) => (address.get(name) ? [[name, address.get(name) ?? ""]] : [])),
  );
  const page = Number(address.get("page")) || 1;
  const [picked, setPicked] = useState<number[]>([]);
  function change(name: string, value: string) {
    setPicked([]);
    setAddress({ ...given, [name]: value }, { replace: true });
  }
  const found = useQuery({
    queryKey: ["project", project.id, "search", given, page],
    queryFn: ({ signal }) =>
      answer(
        api.GET("/api/projects/{project_id}/search", {
          params: { path: { project_id: project.id }, query: { ...given, page } },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval: whileIndexing,
  });
  const words = t.search;
  const choices: Partial<Record<string, Record<string, string>>> = {
    label: labelOptions(project.schema),
    state: words.states,
  };
  const isManager = project.role === "manager";
  return (
    <>
      <search className="card form filters">
        {FIELDS.map((name) => (
          <label key={name}>
            <small>{words[name]}</small>
            {choices[name] ? (
              <select value={given[name] ?? ""} onChange={({ target }) => change(name, target.value)}>
                <Options names={{ "": words.any, ...choices[name] }} />
              </select>
            ) : (
              <input
                type="search"
                maxLength={150}
                autoFocus={name === "text"}
                defaultValue={given[name]}
                onChange={({ target }) => change(name, target.value)}
              />
            )}
          </label>
        ))}
        <small>{found.data?.is_indexing ? t.indexing : words.hint}</small>
      </search>
      <section className="card results" aria-label={words.tabs.documents}>
        {found.data ? <h2>{words.found(found.data.count, found.data.has_more)}</h2> : <Unready query={found} />}
        {isManager && (
          <BulkBar project={project} search={given as Search} picked={picked} onStart={() => setPicked([])} />
        )}
        {found.data?.rows.map((row) => (
          <article key={row.id}>
            <header>
              {isManager && (
                <input
                  type="checkbox"
                  aria-label={words.pick(row.name)}
                  checked={picked.includes(row.id)}
                  onChange={({ target }) =>
                    setPicked(target.checked ? [...picked, row.id] : picked.filter((id) => id !== row.id))
                  }
                />
              )}
              <Link className="link" href={`/projects/${project.id}/documents/${row.id}`}>
                {row.name}
              </Link>
              <span className="badge">{words.states[row.state]}</span>
              <DocumentBadges row={row} />
              <small>{row.finished_by.join(", ")}</small>
            </header>
            {row.hits.map(({ item_label, quotes }, index) => (
              <p key={index}>
                <QuoteLink project={project.id} document={row.id} quotes={quotes} />{" "}
                {item_label && <small>{nameOfLabel(project.schema, item_label)}</small>}
              </p>
            ))}
            {!row.hits.length && <p className="muted">{row.opening}</p>}
          </article>
        ))}
        <Pager
          page={page}
          pages={found.data?.pages}
          turn={(to) => setAddress({ ...given, page: String(to) }, { replace: true })}
        />
      </section>
    </>
  );
}
