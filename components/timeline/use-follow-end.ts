import { type RefObject, useEffect } from "react";

const NEAR_PIXELS = 48;

function toContentEnd({ scrollHeight, clientHeight, scrollTop }: HTMLElement): number {
  return scrollHeight - clientHeight - scrollTop;
}

/** Keeps the bottom in view while the content of a scrolling element grows, unless the reader has scrolled back. */
export function useFollowEnd(
  scroller: RefObject<HTMLElement | null>,
  active: boolean,
  pixelsToEnd: (scroller: HTMLElement) => number = toContentEnd,
): void {
  useEffect(() => {
    const element = scroller.current;
    const content = element?.firstElementChild;
    if (!active || !element || !content) return;
    let following = true;
    let lastTop = element.scrollTop;
    const onScroll = (): void => {
      if (pixelsToEnd(element) < NEAR_PIXELS) following = true;
      else if (element.scrollTop < lastTop) following = false;
      lastTop = element.scrollTop;
    };
    const observer = new ResizeObserver(() => {
      if (following) element.scrollTop += Math.max(pixelsToEnd(element), 0);
    });
    observer.observe(content);
    element.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [scroller, active, pixelsToEnd]);
}
