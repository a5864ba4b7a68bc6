import type { Export } from "@/lib/domain/export";
import { withSecrets } from "@/lib/domain/secret-references";
import type { ToolSpec } from "@/lib/domain/tool";
import { type AgentPlan, template, unwrittenMessage, usesResponses } from "./agent-plan";
import { block, freshIdentifier, PYTHON_INDENT, pythonValue, quote } from "./literals";
import { refinementNotes } from "./zod-module";

export function pythonAgent(plan: AgentPlan): Export {
  return {
    files: [
      template(usesResponses(plan.model) ? "responses_agent.py" : "agent.py", "agent.py"),
      { path: "tools.py", text: toolsModule(plan) },
      template("guards.py"),
      { path: "settings.py", text: settingsModule(plan) },
      template("requirements.txt"),
    ],
    commands: ["pip install -r requirements.txt", 'python agent.py "Your question"'],
    notes: [
      "Write the handlers in `tools.py`. Until then, a call answers with an error.",
      ...plan.notes,
      ...refinementNotes(plan.tools.map(({ spec }) => spec)),
    ],
  };
}

function toolsModule({ tools }: AgentPlan): string {
  const taken = new Set<string>();
  const functions: string[] = [];

  // The prefix keeps a tool named `import` or `json` from being a keyword or hiding a module.
  function define(spec: ToolSpec): string {
    const name = freshIdentifier("handle_", spec.name, taken);
    const branches = spec.merged?.branches.map(
      ({ value, tool }) => `${quote(value)}: ${define(tool)}`,
    );
    const scope = quote(spec.merged?.parameter ?? "");
    const body = branches
      ? [
          `handlers = ${block("{", branches, "}", PYTHON_INDENT)}`,
          `rest = {name: value for name, value in arguments.items() if name != ${scope}}`,
          `return await handlers[arguments[${scope}]](rest)`,
        ].join("\n")
      : `raise NotImplementedError(${quote(unwrittenMessage(spec))})`;
    functions.push(
      `async def ${name}(arguments: dict):\n${body}`.replaceAll("\n", `\n${PYTHON_INDENT}`),
    );
    return name;
  }

  const entries = tools.map(({ spec, wire, safeToRepeat, needsApproval }) => {
    const fields = Object.entries({
      description: wire.description,
      parameters: wire.schema,
      ...(wire.strict && { strict: true }),
      safe_to_repeat: safeToRepeat,
      ...(needsApproval && { needs_approval: true }),
      ...(spec.settings?.timeoutMs && { timeout_ms: spec.settings.timeoutMs }),
    }).map(([name, value]) => `"${name}": ${pythonValue(value)}`);
    const entry = block("{", [...fields, `"execute": ${define(spec)}`], "}", PYTHON_INDENT);
    return `${quote(wire.name)}: ${entry}`;
  });
  return `# A handler must not block: run slow synchronous code with asyncio.to_thread.


${functions.join("\n\n\n")}


TOOLS = ${block("{", entries, "}", PYTHON_INDENT)}
`;
}

function settingsModule({ model, system, limits }: AgentPlan): string {
  // With no key at all, the SDK would fall back on OpenAI's.
  const options = model.baseUrl
    ? `base_url=${withSecrets(quote(model.baseUrl), (name) => `" + os.environ["${name}"] + "`)}, api_key=os.environ.get(${quote(model.keyVariable)}, "none")`
    : "";
  const numbers = {
    steps: limits.steps,
    timeout_ms: limits.timeoutMs,
    attempts: limits.attempts,
    first_wait_ms: limits.firstWaitMs,
    identical_calls: limits.identicalCalls,
  };
  return `import os

from openai import AsyncOpenAI

client = AsyncOpenAI(${options})
MODEL = os.environ.get("MODEL", ${quote(model.id)})
OPTIONS = ${pythonValue(model.bodyFields ?? {})}

SYSTEM = ${quote(system)}

LIMITS = ${pythonValue(numbers)}
`;
}
