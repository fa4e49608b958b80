/** Opening a document only once every earlier change to it has reached the server. */
import { answer, api } from "../../api/client";
import type { OpenDocument, User } from "../../api/types";
import { kept } from "./outbox";
import { WorkStore } from "./WorkStore";

export interface Opened {
  document: OpenDocument;
  store: WorkStore;
}

/** A store goes on sending after its page is left. */
const stores = new Map<string, WorkStore>();

const keyOf = (user: User, document: number) => `${user.id}:${document}`;

const fetchDocument = (path: { project_id: number; document_id: number }, own: boolean) =>
  answer(api.GET("/api/projects/{project_id}/documents/{document_id}", { params: { path, query: { own } } }));

let askedEarly: { document_id: number; document: Promise<OpenDocument | undefined> } | undefined;

/** For a page that starts at a document: it need not wait to learn who is signed in. A refusal is met again later. */
export function askEarly(project_id: number, document_id: number): void {
  askedEarly = { document_id, document: fetchDocument({ project_id, document_id }, false).catch(() => undefined) };
}

export function resumeUnsaved(user: User): void {
  const unsaved = kept(user);
  for (const { project, document } of unsaved) {
    if (stores.has(keyOf(user, document))) continue;
    const store = new WorkStore(user, { project_id: project, document_id: document });
    stores.set(keyOf(user, document), store);
    store.resume(unsaved.filter((change) => change.document === document));
  }
}

/** For a store that was made ahead of its page. */
export function track(user: User, { document, store }: Opened): void {
  stores.set(keyOf(user, document.id), store);
}

export async function openWork(user: User, project_id: number, document_id: number, own: boolean): Promise<Opened> {
  const path = { project_id, document_id };
  resumeUnsaved(user);
  const earlier = stores.get(keyOf(user, document_id));
  await earlier?.saved();
  for (const [key, store] of stores) if (store.isIdle) stores.delete(key);
  const asked = !earlier && !own && askedEarly?.document_id === document_id ? askedEarly.document : undefined;
  askedEarly = undefined;
  const document = (await asked) ?? (await fetchDocument(path, own));
  const store = new WorkStore(user, path, document);
  if (earlier?.getState().status === "failing")
    store.resume(kept(user).filter((change) => change.document === document_id));
  stores.set(keyOf(user, document_id), store);
  return { document, store };
}
