import type { Place } from "@/lib/domain/source";

export function placeLabel({ file = "source", line }: Place): string {
  return line ? `${file}:${line}` : file;
}
