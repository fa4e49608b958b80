import { useOpenNext } from "../api/projects";
import { Dialog } from "../components/Dialog";
import { Form } from "../components/Form";
import { Problem } from "../components/Problem";
import { t } from "../i18n";
import { MAX_COMMENT_LENGTH } from "./panels/CommentList";
import type { Comments } from "./panels/useComments";

interface SkipProps {
  project: number;
  isReview: boolean;
  comments: Comments;
  onClose: () => void;
}

export function SkipDialog({ project, isReview, comments, onClose }: SkipProps) {
  const openNext = useOpenNext(project, isReview);
  const skip = (text: string) => comments.add.mutate({ text, is_skip: true }, { onSuccess: () => openNext.mutate() });
  return (
    <Dialog title={t.skip.title} onClose={onClose}>
      <p className="muted">{t.skip.effect}</p>
      <fieldset disabled={comments.add.isPending || openNext.isPending}>
        {t.skip.reasons.map((reason) => (
          <button key={reason} onClick={() => skip(reason)}>
            {reason}
          </button>
        ))}
        <Form className="form-row" onSubmit={({ text }: { text: string }) => skip(text)}>
          <input
            name="text"
            required
            maxLength={MAX_COMMENT_LENGTH}
            aria-label={t.skip.other}
            placeholder={t.skip.other}
          />
          <button>{t.skip.start}</button>
        </Form>
      </fieldset>
      <Problem error={comments.add.error} />
    </Dialog>
  );
}
