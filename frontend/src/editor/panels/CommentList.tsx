import { useState } from "react";

import type { Project, User } from "../../api/types";
import { Form } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { formatTime, t } from "../../i18n";
import { isSpan } from "../model/annotation";
import { wordsOf } from "../model/sheet";
import type { ViewProps } from "../views";
import type { Comments } from "./useComments";

export const MAX_COMMENT_LENGTH = 2000;

interface ListProps extends ViewProps {
  user: User;
  project: Project;
  document: number;
  comments: Comments;
}

export function CommentList({ user, project, document, comments, display, hand }: ListProps) {
  // Kept until it is posted, so that a reload loses no words.
  const draftKey = `eventx:comment:${user.id}@${user.date_joined}:${document}`;
  const [text, setText] = useState(localStorage.getItem(draftKey) ?? "");
  function write(words: string) {
    setText(words);
    if (words) localStorage.setItem(draftKey, words);
    else localStorage.removeItem(draftKey);
  }
  const span = hand.focus && isSpan(hand.focus) ? hand.focus : undefined;
  const post = () =>
    text.trim() && comments.add.mutate({ text, start: span?.start, end: span?.end }, { onSuccess: () => write("") });
  return (
    <div className="comments">
      {comments.list.map((comment) => (
        <article key={comment.id}>
          <div className="spread">
            <small>
              {comment.author} {comment.addressee && t.review.to(comment.addressee)} · {formatTime(comment.created_at)}{" "}
              {comment.is_skip && <span className="badge">{t.comments.skipped}</span>}
            </small>
            {(comment.author === user.username || project.role === "manager") && (
              <button className="quiet" onClick={() => comments.remove.mutate(comment)}>
                {comment.is_skip ? t.comments.unskip : t.editor.remove}
              </button>
            )}
          </div>
          {comment.start !== null && comment.end !== null && (
            <q>{wordsOf(display.sheet, { start: comment.start, end: comment.end })}</q>
          )}
          <p>{comment.text}</p>
        </article>
      ))}
      <Form onSubmit={post}>
        <label>
          {span ? t.comments.onSpan(display.words(span)) : t.comments.onDocument}
          <textarea
            rows={3}
            maxLength={MAX_COMMENT_LENGTH}
            value={text}
            onChange={({ target }) => write(target.value)}
            onKeyDown={({ key, ctrlKey, metaKey, currentTarget, nativeEvent }) => {
              if (nativeEvent.isComposing) return;
              if (key === "Enter" && (ctrlKey || metaKey) && !comments.add.isPending) post();
              if (key === "Escape") currentTarget.blur();
            }}
          />
        </label>
        <button disabled={!text.trim() || comments.add.isPending}>{t.comments.post}</button>
      </Form>
      <Problem error={comments.add.error ?? comments.remove.error} />
    </div>
  );
}
