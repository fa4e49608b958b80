/** The editor's only keyboard listener. */
import { useEffect } from "react";

/** "q", "Delete" or "Ctrl+Shift+z". With a Chinese IME on, `key` is "Process", so the physical key stands in. */
function nameOf(event: KeyboardEvent): string {
  const physical = event.code.replace(/^(Key|Digit|Numpad)/, "");
  const key = event.key === "Process" || event.code.startsWith("Digit") ? physical : event.key;
  const command = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}` : "";
  return command + (key.length === 1 ? key.toLowerCase() : key);
}

export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const name = nameOf(event);
      const action = actions[name];
      const isOnControl = event.target instanceof Element && event.target.matches("button, a");
      const isRepeatedFinish = event.repeat && name === "Ctrl+Enter";
      if (!action || event.altKey || event.isComposing || isRepeatedFinish || (name === "Enter" && isOnControl)) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
