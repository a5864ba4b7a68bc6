import type { AgentFormat, Export } from "@/lib/domain/export";
import { convertTools } from "@/lib/schema/targets/convert";
import { definitionsOf } from "@/lib/schema/targets/definition";
import type { Target } from "@/lib/schema/targets/target";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { type AgentInput, planAgent, problemNotes } from "./agent-plan";
import { pythonAgent } from "./python-agent";
import { typescriptAgent } from "./typescript-agent";
import { zodModule } from "./zod-module";

type ExportFormat = "zod" | AgentFormat | Target;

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
      const notes = problemNotes(conversion, input.tools);
      return { files: [{ path: `tools.${format}.json`, text }], commands: [], notes };
    }
  }
}
