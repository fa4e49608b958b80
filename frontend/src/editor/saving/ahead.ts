/** The next document loads while this one is worked on, and this one is finished while the next is on screen. */
import { answer, api, ApiError, inProject } from "../../api/client";
import type { User } from "../../api/types";
import { warn, withdraw } from "../../components/Announcement";
import { t } from "../../i18n";
import { openWork, track, type Opened } from "./open";
import { RETRY_MS } from "./WorkStore";

// The server holds a reserved document for 20 minutes.
const FRESH_FOR_MS = 15 * 60_000;

let ahead: { user: number; after: number; opened: Opened; loadedAt: number } | undefined;
let finishing: Promise<unknown> = Promise.resolve();

export const allFinished = () => finishing;

export async function loadAhead(user: User, project: number, after: number): Promise<void> {
  await finishing; // or the queue would offer that document again
  const { document } = await answer(
    api.POST("/api/projects/{project_id}/next", { ...inProject(project), body: { after } }),
  );
  ahead =
    document === null
      ? undefined
      : { user: user.id, after, opened: await openWork(user, project, document, false), loadedAt: Date.now() };
}

const fresh = (user: User) =>
  ahead?.user === user.id && Date.now() - ahead.loadedAt < FRESH_FOR_MS ? ahead : undefined;

export function documentAfter(user: User, document: number): number | undefined {
  const own = fresh(user);
  return own?.after === document ? own.opened.document.id : undefined;
}

/** Once: a later visit must load what has been saved since. */
export function takeLoaded(user: User, document: number): Opened | undefined {
  const opened = fresh(user)?.opened;
  ahead = undefined;
  if (opened?.document.id !== document) return undefined;
  track(user, opened);
  return opened;
}

/** If it does not go through, the document stays this person's, and the queue brings it back. */
export function finishBehind({ document, store }: Opened, merges: number): void {
  async function finish() {
    const hold = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", hold);
    const waiting = t.editor.stillFinishing(document.name);
    const slow = setTimeout(() => warn(waiting), 2 * RETRY_MS);
    try {
      const isOutdone = await retrying(() => store.finish(merges));
      if (isOutdone === undefined) warn(t.editor.mergedBehind(document.name));
      else if (isOutdone) warn(t.editor.notGold);
    } catch (error) {
      warn(t.editor.notFinished(document.name, error instanceof Error ? error.message : ""));
    }
    clearTimeout(slow);
    withdraw(waiting);
    removeEventListener("beforeunload", hold);
  }
  finishing = Promise.all([finishing, finish()]);
}

async function retrying<T>(call: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ApiError && (error.isTemporary || error.status === 401))) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
