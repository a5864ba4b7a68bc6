import { z } from "zod";
import { REASONING_LEVELS } from "@/lib/domain/reasoning";

export const CONFIG_FILE = "whetstone.yaml";

const Path = z.string().trim().min(1);
const oneOrMore = <Item extends z.ZodType>(item: Item) => z.union([item, z.array(item).min(1)]);

const ModelName = z.string().describe("PROVIDER:ID, such as ollama:qwen3");
const ModelEntry = z.strictObject({
  model: ModelName,
  baseUrl: z.string().optional().describe("Another endpoint, up to and including /v1"),
  apiKeyEnv: z
    .string()
    .regex(/^\w+$/, "Give the variable's name, with no $")
    .optional()
    .describe("The variable that holds the key. It is sent only with --secret NAME=ORIGIN"),
  temperature: z.number().min(0).max(2).optional(),
  reasoning: z.enum(REASONING_LEVELS).optional().describe("How hard the model thinks"),
  maxOutputTokens: z.int().positive().optional().describe("The cap on each reply"),
  strict: z.boolean().optional().describe("Ask the provider to enforce the schemas"),
  price: z
    .strictObject({ input: z.number().nonnegative(), output: z.number().nonnegative() })
    .optional()
    .describe("US dollars for a million tokens, if the list price is unknown or not yours"),
});
export type ModelEntry = z.infer<typeof ModelEntry>;

const Prompt = z.union([
  Path.describe("A file that holds the prompt"),
  z.strictObject({ text: z.string().describe("The prompt itself") }),
]);
export type Prompt = z.infer<typeof Prompt>;

const Share = z.union(
  [z.number().min(0).max(1), z.string().regex(/^(100(\.0+)?|\d{1,2}(\.\d+)?) ?%$/)],
  "Give a share from 0 to 1, such as 0.9, or a percentage such as 90%",
);

/** whetstone.yaml. A pull request can change it, so nothing in it may grant a permission. */
export const ConfigFile = z
  .strictObject({
    $schema: z.string().optional(),
    tools: Path.optional().describe("The file or folder that holds the tools"),
    group: z.string().optional().describe("In a folder with several agents or servers, which one"),
    agent: Path.optional().describe(
      "A shell command that runs your own agent for each case. It starts only with --allow-commands",
    ),
    readOnly: z
      .array(z.string())
      .optional()
      .describe("The tools that change nothing, which the agent or --native may run"),
    mocks: Path.optional().describe("A file of recorded results, as --save-mocks writes it"),
    cases: Path.describe("The file of cases: YAML, JSON Lines, JSON, CSV or .xlsx"),
    system: oneOrMore(Prompt).optional().describe("The system prompt, or several to run each"),
    models: oneOrMore(z.union([ModelName, ModelEntry]))
      .optional()
      .describe("Each runs with each system prompt"),
    judge: z
      .union([ModelName, ModelEntry])
      .optional()
      .describe("The model that judges answers by the cases' rubrics"),
    against: Path.optional().describe("The baseline: git:REF, or other tools"),
    thresholds: z
      .strictObject({
        minPass: Share.optional().describe("The share of cases that must pass, such as 90%"),
        maxRegressions: z
          .int()
          .nonnegative()
          .optional()
          .describe("How many cases may regress against the baseline, 0 by default"),
      })
      .optional(),
    budget: z
      .strictObject({
        usd: z.number().nonnegative().optional(),
        modelCalls: z.int().nonnegative().optional(),
      })
      .optional()
      .describe("The most that one command may spend, over all combinations"),
    firstStep: z.boolean().optional().describe("Grade the model's first reply, and run no tool"),
    repeats: z.int().positive().optional().describe("How often each case runs"),
    concurrency: z.int().positive().optional().describe("How many cases run at once"),
    keepOrder: z.boolean().optional().describe("Do not shuffle the tools for each case"),
  })
  .meta({ title: CONFIG_FILE });
export type ConfigFile = z.infer<typeof ConfigFile>;

/** For editors. The build writes it to dist/whetstone.schema.json. */
export const configJsonSchema = (): object => z.toJSONSchema(ConfigFile, { target: "draft-7" });
