import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, dirname, posix } from "node:path";
import { pathToFileURL } from "node:url";
import type { Location, Log, Result } from "sarif";
import type { Place } from "@/lib/domain/source";
import { pathInRepository } from "@/lib/server/projects/repository-path";
import { uniqueBy } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import type { Reported } from "./reported";

/** Code hosts want a path from the repository's root. */
function uriOf(file: string): string {
  const folder = pathInRepository(dirname(file));
  if (folder === undefined) return pathToFileURL(file).href;
  return posix.join(folder, basename(file)).split("/").map(encodeURIComponent).join("/");
}

/** A finding with no place on disk, such as one about the whole set, is put at `entry`. */
export function sarifOf(parts: { findings: Reported[]; entry: string }[]): string {
  const all = parts.flatMap(({ findings }) => findings);
  const rules = uniqueBy(all, ({ rule }) => rule).map(({ rule, why, howToFix }) => ({
    id: rule,
    shortDescription: { text: rule.replaceAll("-", " ") },
    fullDescription: { text: why },
    help: { text: `${why} ${howToFix}` },
  }));
  const results = parts.flatMap(({ findings, entry }) =>
    findings.map(({ rule, severity, message, check, tools, subjects, places, group }): Result => {
      const onDisk = places.filter(({ file }) => file && existsSync(file));
      const locationOf = ({ file = entry, line = 1, column }: Partial<Place>): Location => ({
        physicalLocation: {
          artifactLocation: { uri: uriOf(file) },
          region: { startLine: line, startColumn: column },
        },
      });
      const identity = stringifyJson([group, rule, tools.toSorted(), subjects?.toSorted()]);
      return {
        ruleId: rule,
        ruleIndex: rules.findIndex(({ id }) => id === rule),
        level: severity,
        // Square brackets would start a link.
        message: { text: [message, check?.words].join(" ").trim().replace(/[[\]]/g, "\\$&") },
        locations: [locationOf(onDisk[0] ?? {})],
        relatedLocations: onDisk.slice(1).map((place, id) => ({ id, ...locationOf(place) })),
        partialFingerprints: { "finding/v1": createHash("sha256").update(identity).digest("hex") },
      };
    }),
  );
  const log: Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "Whetstone", rules } }, results }],
  };
  return `${stringifyJson(log, 2)}\n`;
}
