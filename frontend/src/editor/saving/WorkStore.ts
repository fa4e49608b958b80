/** One document's annotation in this tab: what the server has, with the unsaved changes on top. */
import { answer, api, ApiError } from "../../api/client";
import type { Change, OpenDocument, User, Work } from "../../api/types";
import { warn } from "../../components/Announcement";
import { t } from "../../i18n";
import { annotationOf, applyChange, difference, withoutStaleAcceptances, type Annotation } from "../model/annotation";
import { forget, keep, newRequestId, type Unsaved } from "./outbox";

export const RETRY_MS = 1500;
const PAINT_FIRST_MS = 50;
const SAVE_TIMEOUT_MS = 45_000;

export interface WorkState {
  annotation: Annotation;
  status: "saved" | "saving" | "failing";
  revision: number;
  canUndo: boolean;
  canRedo: boolean;
}

export class WorkStore {
  private stored = annotationOf();
  private work: number | null = null;
  private revision = 0;
  private newestText = 0;
  private unsaved: Unsaved[] = [];
  private undoable: Change[] = [];
  private redoable: Change[] = [];
  private sending?: Promise<void>;
  private listeners = new Set<() => void>();
  private state: WorkState;
  /** Goes up whenever the server's version replaces ours. */
  merges = 0;

  constructor(
    private readonly user: User,
    private readonly path: { project_id: number; document_id: number },
    private readonly opened?: OpenDocument,
  ) {
    this.adopt(opened?.work ?? null);
    this.state = { annotation: this.stored, status: "saved", revision: this.revision, canUndo: false, canRedo: false };
  }

  /** Nothing is left to send, and no page shows it. */
  get isIdle(): boolean {
    return this.state.status === "saved" && !this.listeners.size;
  }

  getState = () => this.state;

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  edit(change: Change): void {
    this.redoable = [];
    const { items, rejected } = this.state.annotation;
    const accepted = change.put?.filter(
      ({ id, origin }) => origin === "accepted" && !items.has(id) && !rejected.has(id),
    );
    this.queue(
      change,
      this.undoable,
      accepted?.map(({ id }) => id),
    );
  }

  undo = () => this.travel(this.undoable, this.redoable);
  redo = () => this.travel(this.redoable, this.undoable);

  /** Takes up changes that an earlier page could not send. */
  resume(unsaved: Unsaved[]): void {
    if (!unsaved.length) return;
    this.work ??= unsaved.at(-1)?.work ?? null;
    this.unsaved.push(...unsaved);
    this.publish("saving");
    this.sending ??= this.sendAll();
  }

  /** Resolves when nothing is left to send, or the server has shut this person out. */
  async saved(): Promise<void> {
    await this.sending;
  }

  /** Whether other gold was there first, or undefined if edits from elsewhere arrived since `merges` had this value. */
  async finish(merges: number): Promise<boolean | undefined> {
    await this.saved();
    if (this.unsaved.length) throw new Error(t.editor.status.failing);
    if (merges !== this.merges) return undefined;
    try {
      const call = api.POST("/api/projects/{project_id}/documents/{document_id}/finish", {
        params: { path: this.path },
        body: this.base(),
      });
      return (await answer(call)).is_outdone;
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      await this.reload();
      this.publish("saved");
      this.showNewText();
      return undefined;
    }
  }

  private travel(from: Change[], to: Change[]): void {
    const change = from.pop();
    if (change) this.queue(change, to);
  }

  private queue(change: Change, waysBack: Change[], acceptances: string[] = []): void {
    const after = applyChange(this.state.annotation, change);
    waysBack.push(difference(after, this.state.annotation));
    const unsaved = {
      request: newRequestId(),
      project: this.path.project_id,
      document: this.path.document_id,
      work: this.work,
      change,
      text: this.opened?.text_version ?? 1,
      acceptances,
    };
    keep(this.user, unsaved);
    this.unsaved.push(unsaved);
    this.publish(this.state.status === "failing" ? "failing" : "saving", after);
    this.sending ??= this.sendAll();
  }

  private async sendAll(): Promise<void> {
    const hold = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", hold);
    // The edit is in the outbox already, and painting it comes first.
    await new Promise((resolve) => setTimeout(resolve, PAINT_FIRST_MS));
    for (let next = this.unsaved[0]; next; next = this.unsaved[0]) {
      const merges = this.merges;
      try {
        await this.send(next);
        this.publish(
          this.unsaved.length ? "saving" : "saved",
          merges === this.merges ? this.state.annotation : undefined,
        );
      } catch (error) {
        this.publish("failing", this.state.annotation);
        if (error instanceof ApiError && [403, 404].includes(error.status)) {
          warn(error.message); // the changes stay in the outbox, for when this person has access again
          break;
        }
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    removeEventListener("beforeunload", hold);
    this.sending = undefined;
    this.showNewText();
  }

  /** The server has moved the edits onto a text that was fixed meanwhile, which this page does not have. */
  private showNewText(): void {
    const isOutdated = this.opened && this.newestText > this.opened.text_version;
    if (isOutdated && this.listeners.size && !this.unsaved.length) location.reload();
  }

  /** Throws if the change is still to be sent. */
  private async send(next: Unsaved): Promise<void> {
    try {
      const body = { ...this.base(), change: next.change, request_id: next.request, text_version: next.text };
      const options = { params: { path: this.path }, body, signal: AbortSignal.timeout(SAVE_TIMEOUT_MS) };
      const saved = await answer(api.POST("/api/projects/{project_id}/documents/{document_id}/revisions", options));
      this.newestText = saved.text_version;
      if (saved.number === this.revision + 1) {
        [this.work, this.revision, this.stored] = [saved.work_id, saved.number, applyChange(this.stored, next.change)];
      } else {
        await this.reload(); // another tab had already sent this change
      }
    } catch (error) {
      if (!(error instanceof ApiError) || ![400, 409].includes(error.status)) throw error;
      // Changes name items by id, so a stale one can simply be sent again on top of the newer work.
      if (error.status === 409) return this.reload();
      warn(error.message);
      this.merges += 1;
    }
    forget(this.user, next);
    this.unsaved.shift();
  }

  private async reload(): Promise<void> {
    const open = (own: boolean) =>
      answer(
        api.GET("/api/projects/{project_id}/documents/{document_id}", { params: { path: this.path, query: { own } } }),
      );
    // A reviewer is given the gold or the verdict, which may be someone else's by now.
    const usual = await open(false);
    const { work } = usual.work?.id === this.work ? usual : await open(true);
    if (this.work !== null && work?.id !== this.work) throw new ApiError(403, t.review.movedOn);
    this.newestText = usual.text_version;
    this.adopt(work);
    this.merges += 1;
    let annotation = this.stored;
    for (const unsaved of this.unsaved) {
      unsaved.change = withoutStaleAcceptances(
        annotation,
        unsaved.change,
        unsaved.acceptances,
        Boolean(work?.finished_at),
      );
      annotation = applyChange(annotation, unsaved.change);
    }
  }

  private adopt(work: Work | null): void {
    [this.work, this.revision, this.stored] = [
      work?.id ?? null,
      work?.revision ?? 0,
      annotationOf(work?.items, work?.rejected),
    ];
  }

  private base() {
    return { work_id: this.work, based_on: this.revision, author: this.user.id };
  }

  private publish(status: WorkState["status"], annotation?: Annotation): void {
    this.state = {
      annotation: annotation ?? this.unsaved.reduce((soFar, { change }) => applyChange(soFar, change), this.stored),
      status,
      revision: this.revision,
      canUndo: this.undoable.length > 0,
      canRedo: this.redoable.length > 0,
    };
    for (const listener of this.listeners) listener();
  }
}
