export function headerLines(headers: Record<string, string>): string {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n");
}

/** Headers as people copy them: `Name: value`, one a line. */
export function readHeaderLines(text: string): Record<string, string> {
  const headers: [string, string][] = [];
  for (const [index, line] of text.split("\n").entries()) {
    const [, name, value = ""] = line.trim().match(/^([\w.-]+)\s*:\s*(.*)$/) ?? [];
    if (name) headers.push([name, value]);
    else if (line.trim()) throw new Error(`Line ${index + 1} of the headers is not "Name: value".`);
  }
  return Object.fromEntries(headers);
}
