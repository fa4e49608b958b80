import { useMutation } from "@tanstack/react-query";

import { answer, api, inDocument } from "../../api/client";
import { useOpenNext } from "../../api/projects";
import { Dialog } from "../../components/Dialog";
import { Form } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";
import { MAX_COMMENT_LENGTH } from "../panels/CommentList";
import type { Opened } from "../saving/open";

export function ReturnDialog({ project, document, store, onClose }: Opened & { project: number; onClose: () => void }) {
  const openNext = useOpenNext(project, true);
  const giveBack = useMutation({
    async mutationFn(form: FormData) {
      await store.saved();
      const body = { to: form.getAll("to") as string[], comment: form.get("comment") as string };
      await answer(
        api.POST("/api/projects/{project_id}/documents/{document_id}/return", {
          ...inDocument(project, document.id),
          body,
        }),
      );
      await openNext.mutateAsync();
    },
  });
  return (
    <Dialog title={t.review.giveBackTitle} className="form-dialog" onClose={onClose}>
      <Form onSubmit={(_, form) => giveBack.mutate(new FormData(form))}>
        <p className="muted">{t.review.giveBackHint}</p>
        <label>
          {t.review.comment}
          <textarea name="comment" rows={4} required maxLength={MAX_COMMENT_LENGTH} />
        </label>
        <div className="people">
          {document.review?.people.map((name) => (
            <label key={name} className="tick">
              <input type="checkbox" name="to" value={name} defaultChecked /> {name}
            </label>
          ))}
        </div>
        <Problem error={giveBack.error} />
        <button className="primary" disabled={giveBack.isPending}>
          {t.review.giveBack}
        </button>
      </Form>
    </Dialog>
  );
}
