function significant(value: number, digits: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: digits });
}

export function formatDuration(ms: number): string {
  if (ms === 0) return "0 ms";
  if (ms < 0.05) return "<0.1 ms";
  if (ms < 9.95) return `${Number(ms.toFixed(1))} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toPrecision(3))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds >= 7200) return `${significant(seconds / 3600, 3)} h`;
  const minutes = `${Math.floor(seconds / 60)} min`;
  return seconds % 60 === 0 ? minutes : `${minutes} ${seconds % 60} s`;
}

export function formatCost(usd: number): string {
  return `$${usd >= 0.1 ? usd.toFixed(2) : significant(usd, 2)}`;
}

/** A kebab-case kind as words: `invalid-arguments` reads "invalid arguments". */
export function formatKind(kind: string): string {
  return kind.replaceAll("-", " ").replace(/\bjson\b/, "JSON");
}

/** A rate from 0 to 1. It reads 0% or 100% only if it is exactly that. */
export function formatPercent(rate: number): string {
  const whole = Math.round(rate * 100);
  if (whole === 0 && rate > 1e-9) return "<1%";
  return whole === 100 && rate < 1 - 1e-9 ? ">99%" : `${whole}%`;
}
