import { useOpenNext } from "../../api/projects";
import { t } from "../../i18n";

export function AnnotateButton({ project, className }: { project: number; className: string }) {
  const openNext = useOpenNext(project);
  return (
    <button className={className} disabled={openNext.isPending} onClick={() => openNext.mutate()}>
      {t.project.annotate}
    </button>
  );
}
