import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";

import { answer, api } from "../api/client";
import type { Job, User } from "../api/types";
import { Card } from "../components/Card";
import { Header } from "../components/Header";
import { Unready } from "../components/Unready";
import { t } from "../i18n";

const POLL_MS = 3000;
const words = t.workers;

type Queue = keyof typeof words.queues;

const useOperations = () =>
  useQuery({
    queryKey: ["operations"],
    queryFn: () => answer(api.GET("/api/operations")),
    refetchInterval: POLL_MS,
  });

/** Whatever keeps jobs from running. For admins. */
export function Outages() {
  const { data } = useOperations();
  if (!data) return null;
  const unattended = data.queues.filter(({ workers }) => !workers).map(({ name }) => name);
  const said = [
    ...(data.workers.length ? unattended.map(words.noneFor) : [words.none]),
    !data.services.broker && words.brokerDown,
    !data.services.storage && words.storageDown,
  ];
  return said.filter(Boolean).map((sentence, index) => (
    <p key={index} className="card problem" role="alert">
      {sentence}
    </p>
  ));
}

export function WorkersPage({ user }: { user: User }) {
  const operations = useOperations();
  const { data, error } = operations;
  return (
    <>
      <Header user={user} page={words.title} />
      {data && !error ? (
        <main className="page medium">
          <h1>{words.title}</h1>
          <Outages />
          <Card title={words.queuesTitle}>
            <table className="plain numbers">
              <Heads names={words.queueHeads} />
              <tbody>
                {data.queues.map(({ name, workers, running, waiting, longest_wait_seconds }) => (
                  <tr key={name}>
                    <th>
                      {name} <small>{words.queues[name as Queue]}</small>
                    </th>
                    <td>{workers}</td>
                    <td>{running}</td>
                    <td>{waiting}</td>
                    <td>{waiting ? words.waited(longest_wait_seconds) : "–"}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </Card>
          {data.workers.length > 0 && (
            <Card title={words.processes}>
              <table className="plain">
                <Heads names={words.workerHeads} />
                <tbody>
                  {data.workers.map(({ name, queue, gpu, cores, is_standing_by, job }) => (
                    <tr key={name}>
                      <th>{name}</th>
                      <td>{queue}</td>
                      <td>{is_standing_by ? "–" : gpu || words.cpu(cores)}</td>
                      <td>
                        {job ? (
                          <Link href={`/projects/${job.project_id}`} className="link">
                            {t.jobs.kinds[job.kind as Job["kind"]]} · {job.project}
                          </Link>
                        ) : (
                          <span className="muted">{is_standing_by ? words.standingBy : words.idle}</span>
                        )}
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
              <p className="muted">{data.workers.some(({ gpu }) => gpu) ? words.onGpu : words.onCpu}</p>
            </Card>
          )}
        </main>
      ) : (
        <Unready query={operations} />
      )}
    </>
  );
}

function Heads({ names }: { names: string[] }) {
  return (
    <thead>
      <tr>
        {names.map((name) => (
          <th key={name}>{name}</th>
        ))}
      </tr>
    </thead>
  );
}
