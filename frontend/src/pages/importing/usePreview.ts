/** An upload's options, and the server's preview of it under them. */
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { answer, api } from "../../api/client";
import { isActive } from "../../api/jobs";
import { useJob } from "../../api/models";
import type { ImportOptions, Job, Preview } from "../../api/types";

const CHANGE_WHAT_IS_READ: (keyof ImportOptions)[] = ["text_column", "by_line", "labels", "labels_as"];

export const inUpload = (project_id: number, job: Job) => ({
  params: { path: { project_id, upload_id: job.upload ?? 0 } },
});

export function usePreview(project: number, from: Job) {
  const [changes, setChanges] = useState<ImportOptions>({});
  const first = useJob(project, from.id).data?.import_options;
  const options: ImportOptions = { ...first, ...changes };
  const ask = useMutation({
    mutationFn: (own: ImportOptions) =>
      answer(
        api.POST("/api/projects/{project_id}/uploads/{upload_id}", {
          ...inUpload(project, from),
          body: { preview: true, options: own },
        }),
      ),
  });
  const { mutate } = ask;
  useEffect(() => {
    if (first && from.kind === "import") mutate(first);
  }, [first, from.kind, mutate]);

  const query = useJob(project, ask.data?.id ?? (ask.isIdle && from.kind === "preview" ? from.id : undefined));
  const job = query.data;
  // The last one stays on screen while the next is made.
  const [preview, setPreview] = useState<Preview>();
  if (job?.preview && job.preview !== preview) setPreview(job.preview);

  function change(next: ImportOptions) {
    setChanges({ ...changes, ...next });
    if (CHANGE_WHAT_IS_READ.some((key) => key in next)) mutate({ ...options, ...next });
  }
  return { options, change, preview, job, isBusy: !job || isActive(job), error: ask.error ?? query.error };
}
