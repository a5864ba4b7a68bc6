import type { Export } from "@/lib/domain/export";
import type { SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalsOf } from "@/lib/domain/tool-ids";
import { agree, named } from "@/lib/utils/phrases";
import {
  type AgentPlan,
  type AgentTool,
  template,
  unwrittenMessage,
  usesResponses,
} from "./agent-plan";
import { aiSdkOptions } from "./ai-sdk-options";
import { block, freshIdentifier, key, member, quote, typescriptValue } from "./literals";
import { reusableHandlers } from "./reusable-handlers";
import { packageFile, settingsFile } from "./typescript-settings";
import { zodCode } from "./zod-code";
import { uncheckedNotes } from "./zod-module";

/** The user's own code that the agent imports. */
type Reused = {
  /** An expression for each tool, by id. */
  expressions: Map<string, string>;
  imports: string[];
  files: SourceFile[];
};

export function typescriptAgent(plan: AgentPlan): Export {
  const originals = plan.tools.flatMap(({ spec }) => originalsOf(spec));
  const reused = reuse(plan, originals);
  const isReused = ({ id }: ToolSpec): boolean => reused.expressions.has(id);
  const kept = originals.filter(isReused);
  const unwritten = originals.filter((tool) => !isReused(tool));
  // The last Zod 3 releases also contain Zod 4, so one package serves the user's code and ours.
  const zod = kept.some((tool) => tool.zod === 3) ? 3 : 4;

  const imports = [
    'import { z } from "zod/v4";',
    'import type { Tool } from "./guards";',
    ...(kept.length > 0 ? ['import { reuse } from "./reuse";', ...reused.imports] : []),
  ];
  const entries = plan.tools.map((tool) => `${key(tool.wire.name)}: ${entryOf(tool, reused)}`);
  const tools = `${imports.join("\n")}\n\nexport const tools: Record<string, Tool> = ${block("{", entries, "}")};\n`;

  const notes = [...plan.notes, ...uncheckedNotes(unwritten)];
  if (unwritten.length > 0) {
    notes.unshift(
      `Write the ${agree(unwritten, "handler", "handlers")} of ${named(unwritten)} in \`tools.ts\`. Until then, a call answers with an error.`,
    );
  }
  if (kept.length > 0)
    notes.unshift(
      `Your own code runs ${named(kept)}. It is copied into \`source/\`, without what the agent cannot load.`,
    );
  return {
    files: [
      template(loopTemplate(plan), "agent.ts"),
      { path: "tools.ts", text: tools },
      template("guards.ts"),
      settingsFile(plan),
      packageFile(plan, { zod, reusesCode: kept.length > 0 }),
      ...(kept.length > 0
        ? [template("reuse.ts"), template("tool-result.ts"), ...reused.files]
        : []),
    ],
    commands: ["npm install", 'npm start -- "Your question"'],
    notes,
  };
}

function loopTemplate({ format, model }: AgentPlan): string {
  if (format === "ai-sdk") return "ai-sdk-agent.ts";
  return usesResponses(model) ? "responses-agent.ts" : "openai-agent.ts";
}

function reuse({ sources }: AgentPlan, tools: ToolSpec[]): Reused {
  const reused: Reused = { expressions: new Map(), imports: [], files: [] };
  const namespaces = new Map<string, string>();
  const taken = new Set<string>();
  for (const [index, source] of sources.entries()) {
    const { handlers, files } = reusableHandlers(source, tools);
    if (handlers.size === 0) continue;
    const folder = reused.files.length === 0 ? "source" : `source/source-${index + 1}`;
    reused.files.push(...files.map(({ path, text }) => ({ path: `${folder}/${path}`, text })));
    for (const [id, { path, accessor }] of handlers) {
      const from = `./${folder}/${path.replace(/\.tsx?$/, "")}`;
      if (!namespaces.has(from)) namespaces.set(from, freshIdentifier("source", "", taken));
      reused.expressions.set(id, `reuse(${namespaces.get(from)}${accessor})`);
    }
  }
  reused.imports = [...namespaces].map(
    ([from, name]) => `import * as ${name} from ${quote(from)};`,
  );
  return reused;
}

function entryOf({ spec, wire, safeToRepeat, needsApproval }: AgentTool, reused: Reused): string {
  const options = aiSdkOptions(spec);
  const fields = [
    `description: ${quote(spec.description)}`,
    `inputSchema: ${zodCode(wire.strict ? wire.schema : spec.inputSchema).code}`,
    Object.keys(options).length > 0 && `options: ${typescriptValue(options)}`,
    `safeToRepeat: ${safeToRepeat}`,
    needsApproval && "needsApproval: true",
    spec.settings?.timeoutMs && `timeoutMs: ${spec.settings.timeoutMs}`,
    `execute: ${handlerOf(spec, reused)}`,
  ];
  return block(
    "{",
    fields.filter((field) => typeof field === "string"),
    "}",
  );
}

function handlerOf(spec: ToolSpec, reused: Reused): string {
  if (!spec.merged) {
    const unwritten = `async (_input) => {\n  throw new Error(${quote(unwrittenMessage(spec))});\n}`;
    return reused.expressions.get(spec.id) ?? unwritten;
  }
  const { parameter, branches } = spec.merged;
  const byScope = branches.map(({ value, tool }) => `${key(value)}: ${handlerOf(tool, reused)}`);
  const body = [
    `const handlers: Record<string, Tool["execute"]> = ${block("{", byScope, "}")};`,
    `const { ${key(parameter)}: _, ...rest } = input;`,
    `return handlers[String(input${member(parameter)})]?.(rest, context);`,
  ];
  return `(input, context) => {\n  ${body.join("\n").replaceAll("\n", "\n  ")}\n}`;
}
