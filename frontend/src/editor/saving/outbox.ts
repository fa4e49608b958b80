/** Changes that the server has not yet acknowledged, kept where a reload or a closed tab cannot lose them. */
import type { Change, User } from "../../api/types";

export interface Unsaved {
  request: string;
  project: number;
  document: number;
  work: number | null;
  change: Change;
  /** The version of the text that its offsets count in. */
  text: number;
  /** Ids of the suggestions that it merely accepts. */
  acceptances: string[];
}

// The date tells this account from one with the same id on a site that once ran at this address.
const prefix = (user: User) => `eventx:unsaved:${user.id}@${user.date_joined}:`;

let sequence = 0;

/** Unique, and sorts in the order of making. */
export function newRequestId(): string {
  const [random] = crypto.getRandomValues(new BigUint64Array(1));
  return `${Date.now()}-${String(sequence++).padStart(6, "0")}-${random?.toString(36)}`;
}

export function keep(user: User, unsaved: Unsaved): void {
  try {
    localStorage.setItem(prefix(user) + unsaved.request, JSON.stringify(unsaved));
  } catch {
    // A full store must not stop the change from being sent, and leaving the page still warns.
  }
}

export function forget(user: User, { request }: Unsaved): void {
  localStorage.removeItem(prefix(user) + request);
}

export function kept(user: User): Unsaved[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix(user)));
  return keys.sort().flatMap((key) => (JSON.parse(localStorage.getItem(key) ?? "null") as Unsaved | null) ?? []);
}
