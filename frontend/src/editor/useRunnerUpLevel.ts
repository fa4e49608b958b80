/** How many runners-up show. The choice is the person's, and outlasts the document. */
import { useState } from "react";

const CHOICE = "eventx:runners-up";
const LEAST_CONFIDENCES = [Infinity, 0.15, 0.06, 0];
const USUAL_LEVEL = 2;

export const MAX_LEVEL = LEAST_CONFIDENCES.length - 1;

export function useRunnerUpLevel() {
  const [level, setLevel] = useState(Number(localStorage.getItem(CHOICE) ?? USUAL_LEVEL));
  function choose(wanted: number) {
    const own = Math.max(0, Math.min(wanted, MAX_LEVEL));
    localStorage.setItem(CHOICE, String(own));
    setLevel(own);
  }
  return { level, choose, leastConfidence: LEAST_CONFIDENCES[level] ?? 0 };
}
