import type { Translated } from "../api/types";
import { en } from "./en";
import { zh } from "./zh";

const CHOICE = "eventx:language";

const wanted = [localStorage.getItem(CHOICE) ?? "", ...navigator.languages].find((tag) => /^(en|zh)\b/.test(tag));

export const language = wanted?.startsWith("zh") ? "zh-Hans" : "en";
export const t = language === "en" ? en : zh;

export const translations = [en, zh];

/** For what the server sends in both languages. */
export const say = (message: Translated): string => (language === "en" ? message.en : message.zh);

export function switchLanguage(): void {
  localStorage.setItem(CHOICE, language === "en" ? "zh" : "en");
  location.reload();
}

export const formatTime = (time: string) =>
  new Date(time).toLocaleString(language, { dateStyle: "short", timeStyle: "medium" });
