import { type RefObject, useEffect } from "react";

const NEAR_PIXELS = 48;

/** Keeps a scroller at its end while its content grows, unless the reader has scrolled back. */
export function useFollowEnd(scroller: RefObject<HTMLElement | null>, active: boolean): void {
  useEffect(() => {
    const element = scroller.current;
    const content = element?.firstElementChild;
    if (!active || !element || !content) return;
    let following = true;
    let lastTop = element.scrollTop;
    const onScroll = (): void => {
      const left = element.scrollHeight - element.clientHeight - element.scrollTop;
      if (left < NEAR_PIXELS) following = true;
      else if (element.scrollTop < lastTop) following = false;
      lastTop = element.scrollTop;
    };
    const observer = new ResizeObserver(() => {
      if (following) element.scrollTop = element.scrollHeight;
    });
    observer.observe(content);
    element.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [scroller, active]);
}
