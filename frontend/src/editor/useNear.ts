import { useEffect, useRef, useState } from "react";

const MARGIN = "160px";

/** Whether an element is in or near its pane's window. One that is not `isLazy` always counts as near. */
export function useNear<T extends HTMLElement>(isLazy: boolean, isNearAtFirst: boolean) {
  const element = useRef<T>(null);
  const [isNear, setNear] = useState(isNearAtFirst);
  useEffect(() => {
    if (!isLazy || !element.current) return;
    const observer = new IntersectionObserver((entries) => setNear(entries.at(-1)?.isIntersecting ?? false), {
      root: element.current.closest(".pane"),
      rootMargin: MARGIN,
    });
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [isLazy]);
  return [element, isNear || !isLazy] as const;
}
