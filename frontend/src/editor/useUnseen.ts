/** Finishing accepts suggestions, so each must have been on screen first. Views mark them with `data-watch`. */
import { useEffect, useState, type RefObject } from "react";

const watched = (root: HTMLElement | null) => [...(root?.querySelectorAll<HTMLElement>("[data-watch]") ?? [])];

/** Returns a function that scrolls to the first suggestion never seen, and counts them all. */
export function useUnseen(root: RefObject<HTMLElement | null>, content: unknown): () => number {
  const [seen] = useState(() => new Set<string | undefined>());
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        for (const entry of entries) if (entry.isIntersecting) seen.add((entry.target as HTMLElement).dataset.watch);
      },
      { threshold: 0.5 },
    );
    for (const element of watched(root.current)) if (!seen.has(element.dataset.watch)) observer.observe(element);
    return () => observer.disconnect();
  }, [root, seen, content]);
  return () => {
    const unseen = watched(root.current).filter((element) => !seen.has(element.dataset.watch));
    const firstOfEachPane = new Map(unseen.toReversed().map((element) => [element.closest(".pane"), element]));
    for (const element of firstOfEachPane.values()) {
      element.scrollIntoView({ block: "start" });
      seen.add(element.dataset.watch);
    }
    return unseen.length;
  };
}
