import { useSyncExternalStore } from "react";

import { t } from "../i18n";

let current = "";
let expiry: ReturnType<typeof setTimeout> | undefined;
const changes = new EventTarget();

/** Shows a message that outlasts the page which caused it. An empty one clears it. */
export function announce(message: string, seconds?: number): void {
  clearTimeout(expiry);
  if (seconds) expiry = setTimeout(() => announce(""), seconds * 1000);
  current = message;
  changes.dispatchEvent(new Event("change"));
}

export function withdraw(message: string): void {
  if (current === message) announce("");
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
        <button onClick={() => announce("")}>{t.close}</button>
      </div>
    )
  );
}
