import { useSyncExternalStore } from "react";

import { t } from "../i18n";

let current = "";
let isWarning = false;
let expiry: ReturnType<typeof setTimeout> | undefined;
const changes = new EventTarget();

/** Shows a message that outlasts the page which caused it. An empty one clears it. */
export function announce(message: string, seconds?: number): void {
  if (isWarning && (!message || seconds)) return;
  show(message);
  if (seconds) expiry = setTimeout(() => show(""), seconds * 1000);
}

/** For news of work that did not get through. No passing message takes its place. */
export function warn(message: string): void {
  show(message);
  isWarning = true;
}

function show(message: string): void {
  clearTimeout(expiry);
  [current, isWarning] = [message, false];
  changes.dispatchEvent(new Event("change"));
}

export function withdraw(message: string): void {
  if (current === message) show("");
}

function subscribe(listener: () => void) {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}

export function Announcement() {
  const message = useSyncExternalStore(subscribe, () => current);
  return (
    message && (
      <div className="announcement" role="alert">
        {message}
        <button onClick={() => show("")}>{t.close}</button>
      </div>
    )
  );
}
