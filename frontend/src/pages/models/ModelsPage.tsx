import { Link, Route, Switch } from "wouter";

import { useJobs } from "../../api/jobs";
import { useLearning } from "../../api/models";
import { useProject } from "../../api/projects";
import type { Job, Learning, Project, User } from "../../api/types";
import { Header } from "../../components/Header";
import { Problem } from "../../components/Problem";
import { Unready } from "../../components/Unready";
import { t } from "../../i18n";
import { Comparison } from "./Comparison";
import { HistoryCards } from "./HistoryCards";
import { LiveCard } from "./LiveCard";
import { LoopCard } from "./LoopCard";
import { Mistakes } from "./Mistakes";
import { PreannotateCard } from "./PreannotateCard";
import { TrainCard } from "./TrainCard";
import { TryText } from "./TryText";
import { VersionList } from "./VersionList";
import { VersionView } from "./VersionView";

export interface ModelsProps {
  project: Project;
  learning: Learning;
  jobs: Job[];
}

const TABS = { overview: "", try: "/try", mistakes: "/mistakes" } as const;

export default function ModelsPage({ user, id }: { user: User; id: number }) {
  const [project, learning] = [useProject(id), useLearning(id)];
  const { jobs, error } = useJobs(id, learning.isSuccess);
  const base = `/projects/${id}/models`;
  const props = project.data && learning.data && { project: project.data, learning: learning.data, jobs };
  return (
    <>
      <Header user={user} project={project.data} page={t.models.title} />
      {props ? (
        <main className="page models">
          <div className="spread">
            <h1>{t.models.title}</h1>
            <nav className="tabs" aria-label={t.models.title}>
              {Object.entries(TABS).map(([tab, path]) => (
                <Link key={tab} href={base + path} className={(isOpen) => (isOpen ? "current" : "")}>
                  {t.models.tabs[tab as keyof typeof TABS]}
                </Link>
              ))}
            </nav>
          </div>
          <Problem error={error} />
          <Switch>
            <Route path={`${base}/try`}>
              <TryText {...props} />
            </Route>
            <Route path={`${base}/mistakes`}>
              <Mistakes {...props} />
            </Route>
            <Route<{ a: string; b: string }> path={`${base}/:a/against/:b`}>
              {({ a, b }) => <Comparison numbers={[Number(a), Number(b)]} {...props} />}
            </Route>
            <Route<{ number: string }> path={`${base}/:number`}>
              {({ number }) => <VersionView key={number} user={user} number={Number(number)} {...props} />}
            </Route>
            <Route>
              <Overview {...props} />
            </Route>
          </Switch>
        </main>
      ) : (
        <Unready query={project.data ? learning : project} />
      )}
    </>
  );
}

function Overview(props: ModelsProps) {
  return (
    <div className="main-and-side">
      <div className="column">
        <TrainCard {...props} />
        <HistoryCards project={props.project.id} />
        <VersionList {...props} />
      </div>
      <div className="column">
        <LiveCard {...props} />
        <LoopCard {...props} />
        <PreannotateCard {...props} />
      </div>
    </div>
  );
}
