import type { AgentFormat, Export } from "@/lib/domain/export";
import { type Conversion, convertTools } from "@/lib/schema/targets/convert";
import { definitionsOf } from "@/lib/schema/targets/definition";
import { isFieldChange } from "@/lib/schema/targets/options";
import type { Target } from "@/lib/schema/targets/target";
import { groupBy } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { named } from "@/lib/utils/phrases";
import { type AgentInput, planAgent, problemNotes } from "./agent-plan";
import { pythonAgent } from "./python-agent";
import { typescriptAgent } from "./typescript-agent";
import { zodModule } from "./zod-module";

type ExportFormat = "zod" | AgentFormat | Target;

/** Names each field of the tools that the target is not given. */
function lostFieldNotes({ tools }: Conversion): string[] {
  const lost = tools.flatMap(({ name, changes }) =>
    changes.flatMap((change) => (isFieldChange(change) ? { name, message: change.message } : [])),
  );
  return [...groupBy(lost, ({ message }) => message)].map(
    ([message, owners]) => `${named(owners)}: ${message}`,
  );
}

export function exportToolset(format: ExportFormat, input: AgentInput): Export {
  if (input.tools.length === 0) throw new InputError("There are no tools to export.");
  switch (format) {
    case "zod":
      return zodModule(input.tools);
    case "ai-sdk":
    case "openai-typescript":
      return typescriptAgent(planAgent(format, input));
    case "openai-python":
      return pythonAgent(planAgent(format, input));
    default: {
      const conversion = convertTools(input.tools, format);
      const definitions = definitionsOf(conversion.tools, format);
      const text = `${stringifyJson(format === "mcp" ? { tools: definitions } : definitions, 2)}\n`;
      const notes = [...problemNotes(conversion, input.tools), ...lostFieldNotes(conversion)];
      return { files: [{ path: `tools.${format}.json`, text }], commands: [], notes };
    }
  }
}
