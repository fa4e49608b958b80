/** The editor's keyboard listener. */
import { useEffect } from "react";

export type Keys = Record<string, (() => unknown) | undefined>;

const PUNCTUATION: Record<string, string> = {
  Slash: "/",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Semicolon: ";",
  Backquote: "`",
  Space: " ",
};

/** "q", "?", "Shift+Delete" or "Ctrl+Shift+z". With a Chinese IME on, the physical key stands in for "Process" or "？". */
export function nameOf(event: Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey">): string {
  const isObscured = event.key === "Process" || event.key.charCodeAt(0) > 127 || /^Digit/.test(event.code);
  const physical =
    event.code === "Slash" && event.shiftKey
      ? "?"
      : (PUNCTUATION[event.code] ?? event.code.replace(/^(Key|Digit|Numpad)/, ""));
  const key = isObscured ? physical : event.key;
  const isCommand = event.ctrlKey || event.metaKey;
  const shift = event.shiftKey && (isCommand || key.length > 1) ? "Shift+" : "";
  return (isCommand ? "Ctrl+" : "") + shift + (key.length === 1 ? key.toLowerCase() : key);
}

export function useKeys(keys: Keys): void {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const name = nameOf(event);
      const action = keys[name];
      const isIn = (selector: string) => event.target instanceof Element && event.target.closest(selector);
      const isForControl =
        isIn("input, textarea, select, dialog") || (["Enter", " "].includes(name) && isIn("button, a"));
      const isRepeatedFinish = event.repeat && name === "Ctrl+Enter";
      if (!action || event.defaultPrevented || event.altKey || event.isComposing || isRepeatedFinish || isForControl)
        return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
