/** A document's comments, as this page knows them. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { answer, api, inDocument } from "../../api/client";
import type { components } from "../../api/schema";
import type { Comment, OpenDocument } from "../../api/types";

type NewComment = components["schemas"]["NewCommentRequest"];

export type Comments = ReturnType<typeof useComments>;

export function useComments(project: number, document: OpenDocument) {
  const [list, setList] = useState(document.comments);
  const where = inDocument(project, document.id);
  const add = useMutation({
    mutationFn: (body: NewComment) =>
      answer(api.POST("/api/projects/{project_id}/documents/{document_id}/comments", { ...where, body })),
    onSuccess: (comment) => setList((others) => [...others, comment]),
  });
  const remove = useMutation({
    mutationFn: ({ id }: Comment) =>
      answer(
        api.DELETE("/api/projects/{project_id}/documents/{document_id}/comments/{comment_id}", {
          params: { path: { ...where.params.path, comment_id: id } },
        }),
      ),
    onSuccess: (_, comment) => setList((all) => all.filter((own) => own !== comment)),
  });
  return { list, add, remove };
}
