const SECOND = 1000;
const MINUTE = 60 * SECOND;

const STEPS = [
  ...[0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
];
const HOUR = 60 * MINUTE;

/** A round interval that cuts the span into `most` pieces or fewer. */
function tickStep(span: number, most: number): number {
  return STEPS.find((step) => step * most >= span) ?? Math.ceil(span / most / HOUR) * HOUR;
}

/** Round times from 0 up to the span. */
export function ticksOf(span: number, most: number): number[] {
  const step = tickStep(span, most);
  return Array.from({ length: Math.floor(span / step) + 1 }, (_, index) => index * step);
}

/** While a run goes on, its axis widens in steps, so that the bars visibly grow between them. */
export function liveSpan(now: number): number {
  return 4 * tickStep(Math.max(now * 1.05, 400), 4);
}
