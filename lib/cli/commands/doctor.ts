import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "@/lib/server/package-root";
import { type DoctorCheck, runDoctor } from "@/lib/server/providers/doctor";
import { formatCost } from "@/lib/trace/format";
import { InputError } from "@/lib/utils/errors";
import { parseJson, stringifyJson, textAt } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { keyFromFlags, modelOf } from "../flags/read-flags";
import type { ModelFlags } from "../flags/run-flags";
import { oneLine, paint } from "../output/terminal";

type DoctorFlags = Omit<ModelFlags, "system" | "parallelToolCalls"> & { json?: boolean };

const COLOURS = { ok: "green", warning: "yellow", failed: "red", skipped: "dim" } as const;

function printCheck({ name, status, detail, quirks }: DoctorCheck): void {
  const seen = quirks.length > 0 ? paint("dim", ` Quirks: ${quirks.join(", ")}.`) : "";
  console.log(
    `${paint(COLOURS[status], status.padEnd(8))}${name.padEnd(16)}${oneLine(detail)}${seen}`,
  );
}

export async function doctor(flags: DoctorFlags): Promise<void> {
  const model = modelOf({ ...flags, system: "", parallelToolCalls: true }, []);
  if (model.provider === "builtin") {
    throw new InputError(
      "The built-in matcher has no API to check. Name a model, such as ollama:qwen3.",
    );
  }
  const report = await runDoctor(
    model,
    keyFromFlags(flags, model),
    flags.json ? () => {} : printCheck,
  );
  const version = textAt(
    parseJson(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")),
    "version",
  );
  const machine = { version, node: process.versions.node, platform: process.platform };
  process.exitCode = report.checks.some(({ status }) => status === "failed") ? 1 : 0;
  if (flags.json) return console.log(stringifyJson({ ...report, ...machine }, 2));

  const cost = report.costUsd === undefined ? "" : `, about ${formatCost(report.costUsd)}`;
  console.log(`
${oneLine(report.model)} (address: ${report.address}), ${plural(report.modelCalls, "model call")}${cost}
Whetstone ${version}, Node ${machine.node}, ${machine.platform}
${paint("dim", "Keys, addresses and account ids are hidden, so you can paste this into a bug report.")}`);
}
