import { Command, CommanderError, Option } from "commander";
import { TARGETS } from "@/lib/schema/targets/target";
import { isInputError } from "@/lib/utils/errors";
import { withAgentFlags, withReadOnlyFlag } from "./flags/agent-flags";
import { withBudgetFlags, withCaseFlags } from "./flags/case-flags";
import { allowCommandsOption, withGateFlags } from "./flags/eval-flags";
import { withLintFlags } from "./flags/lint-flags";
import { withNativeFlag } from "./flags/native-flag";
import { refuseRepeatedFlags } from "./flags/repeated-flags";
import {
  beforeCommand,
  collect,
  reasoningOption,
  seconds,
  wholeNumber,
  withModelFlags,
  withRunFlags,
} from "./flags/run-flags";
import { withJudgeFlags, withSecondModelFlags } from "./flags/second-model";
import { NoWorkingTool } from "./input/no-working-tool";
import { plain } from "./output/terminal";

const TOOLS = "a folder, a TypeScript module, or a JSON or YAML document";
const EDITS = "a JSON list of edits to the tools, as optimize --json gives under edits";

const withExperimentFlags = (command: Command): Command =>
  withReadOnlyFlag(withAgentFlags(withRunFlags(command)));

const program = new Command("whetstone")
  .description("A playground for agents that call the wrong tool, or call it badly.")
  .hook("preAction", beforeCommand)
  .exitOverride();

withAgentFlags(
  program
    .command("serve")
    .description("serve the web app, with the project of whetstone.yaml if there is one")
    .argument("[tools]", "a folder or file to open as a project, which then follows its changes")
    .option("--port <number>", "the port to listen on (default: PORT, or 3000)")
    .option("--host <address>", "the address to listen on (default: HOST, or 127.0.0.1)")
    .option("--no-worker", "with DATABASE_URL, leave runs and experiments to workers")
    .addOption(allowCommandsOption())
    .option("--dev", "rebuild pages as their code changes"),
).action(async (path, options) => (await import("./commands/serve")).serve(path, options));

program
  .command("watch")
  .description("run your own agent, and see its runs and tools in the web app")
  .usage("[options] [tools] -- <command...>")
  .argument("[words...]", `optional tools (${TOOLS}), then -- and the agent's command`)
  .option("--port <number>", "the web app's port (default: 3939); if it is taken, a free one")
  .option("--edits <file>", "a JSON list of edits to lay over the agent's requests")
  .option(
    "--fault <kind[:tool][=rate]>",
    "inject a failure, such as model-429=0.3; may be repeated",
    collect,
  )
  .option("--seed <number>", "makes the faults repeat", wholeNumber(0))
  .addHelpText("after", "\nExample:\n  whetstone watch -- python agent.py")
  .action(async (words, flags) => (await import("./commands/watch")).watch(words, flags));

withRunFlags(
  program
    .command("run")
    .description("ask one question, and watch the loop")
    .argument("<tools>", TOOLS)
    .requiredOption("--prompt <text>", "the question")
    .option("--edits <file>", EDITS)
    .option("--json", "print one JSON value"),
).action(async (path, flags) => (await import("./commands/run")).run(path, flags));

withModelFlags(
  withBudgetFlags(
    program
      .command("why")
      .description("find the words that decide which tool the model calls")
      .argument("<tools>", TOOLS)
      .requiredOption("--prompt <text>", "the question")
      .option("--expect <tool>", "the tool that it should call; finds a change that leads there")
      .option("--edits <file>", EDITS)
      .option("--json", "print one JSON value"),
  ),
).action(async (path, flags) => (await import("./commands/why")).whyCommand(path, flags));

program
  .command("convert")
  .description("write the tools as a provider takes them, and say what is lost")
  .argument("<tools>", TOOLS)
  .addOption(new Option("--target <name>", "the provider").choices(TARGETS).makeOptionMandatory())
  .option("--json", "print one JSON value")
  .action(async (path, flags) => (await import("./commands/convert")).convert(path, flags));

program
  .command("patch")
  .description("write edits as a diff of your own files, for git apply")
  .argument("<tools>", `${TOOLS}; or a Python or Go file`)
  .requiredOption("--edits <file>", EDITS)
  .option("--system <text>", "the new system prompt of an agent that was watched in that folder")
  .option("--files <folder>", "where to write the files that a shortlist needs")
  .option("--json", "print one JSON value")
  .action(async (path, flags) => (await import("./commands/patch")).patchCommand(path, flags));

withLintFlags(program.command("lint"))
  .description("find what makes a model pick the wrong tool, or call it badly")
  .usage("[options] <tools>")
  // `--off` takes every word after it, the file too if that comes last.
  .argument("[tools]", TOOLS)
  .action(async (path, flags) => (await import("./commands/lint")).lintCommand(path, flags));

program
  .command("rank")
  .description("list the tools that best match each question")
  .argument("<tools>", TOOLS)
  .requiredOption("--queries <file>", "the questions, one a line")
  .option("--top <count>", "how many tools to list for each", wholeNumber(1), 10)
  .option("--embeddings <model>", "rank by meaning too: local, or PROVIDER:ID")
  .option("--base-url <url>", "the embedding model's endpoint, up to and including /v1")
  .option("--api-key-env <name>", "the variable that holds its key")
  .option("--json", "print one JSON value")
  .action(async (path, flags) => (await import("./commands/rank")).rank(path, flags));

program
  .command("doctor")
  .description("check a model's API in a few cheap calls, and print a report for a bug")
  .requiredOption("--model <model>", "local, or PROVIDER:ID such as ollama:qwen3")
  .option("--base-url <url>", "another endpoint, up to and including /v1")
  .option("--api-key-env <name>", "the variable that holds the key")
  .addOption(reasoningOption())
  .option("--max-output-tokens <count>", "the cap on each reply (default: 2000)", wholeNumber(1))
  .option("--model-timeout <seconds>", "how long the provider may stay silent", seconds)
  .option("--json", "print one JSON value")
  .action(async (flags) => (await import("./commands/doctor")).doctor(flags));

program
  .command("runs")
  .description("list the stored runs of this folder's project, the newest first")
  .option("--limit <count>", "how many to list (default: 20, or all with --json)", wholeNumber(1))
  .option("--json", "print one JSON value")
  .action(async (flags) => (await import("./commands/runs")).runsCommand(flags));

program
  .command("show")
  .description("show a stored run, and say what went wrong in it")
  .argument("<run>", "its id")
  .option("--json", "print one JSON value")
  .action(async (id, flags) => (await import("./commands/show")).showCommand(id, flags));

program
  .command("diagnose")
  .description("say what went wrong in transcripts from your own app")
  .argument("<transcript>", "a JSON or JSON Lines file, or - for standard input")
  .option("--tools <tools>", "judge the calls against these tools, not the transcript's own")
  .option("--json", "print one JSON value")
  .action(async (path, flags) =>
    (await import("./commands/diagnose")).diagnoseCommand(path, flags),
  );

program
  .command("init")
  .description("write whetstone.yaml, starter cases and a workflow that guards pull requests")
  .argument("[tools]", `${TOOLS} (default: this folder)`)
  .option("--model <model>", "the model that you ship, as PROVIDER:ID (default: as in your code)")
  .option("--base-url <url>", "its endpoint, up to and including /v1")
  .option("--group <name>", "in a folder, the agent or server whose tools to take")
  .addOption(
    new Option("--agent <command>", "test your own agent, in any language").conflicts([
      "model",
      "baseUrl",
    ]),
  )
  .option(
    "--install-from <url>",
    "the git or tarball URL from which the workflow installs Whetstone",
  )
  .action(async (path, flags) => (await import("./commands/init")).init(path, flags));

withExperimentFlags(
  withGateFlags(
    withCaseFlags(
      program
        .command("eval")
        .description(
          "run cases and compare with a baseline; without --cases, as whetstone.yaml says",
        )
        .argument("[tools]", `${TOOLS}; BFCL cases and --agent need none`),
      { needsCases: false },
    ),
  )
    .option("--edits <file>", `${EDITS}; the baseline is then the unedited tools`)
    .option("--json", "print one JSON value"),
).action(async (path, flags, command) =>
  (await import("./commands/eval")).evalCommand(path, flags, command),
);

withModelFlags(
  withJudgeFlags(
    withBudgetFlags(
      program
        .command("mcp")
        .description(
          "let a coding agent test and mend your tools: an MCP server on standard input and output",
        )
        .argument("[tools]", `${TOOLS} (default: as in whetstone.yaml, or this folder)`)
        .option("--group <name>", "in a folder, the agent or server whose tools to take")
        .option("--cases <file>", "the cases (default: as in whetstone.yaml)")
        .option("--first-step", "grade the model's first reply, and run no tool")
        .option("--concurrency <count>", "how many cases run at once (default: 8)", wholeNumber(1))
        .option(
          "--secret <name=origin>",
          "let the key that whetstone.yaml names be sent there",
          collect,
        )
        .option(
          "--port <number>",
          "the web app's port (default: 3939); if it is taken, a free one",
        ),
    ),
  ),
).action(async (path, flags, command) =>
  (await import("./commands/mcp")).mcp(path, flags, command),
);

program
  .command("worker")
  .description("do the runs and experiments of the servers that share DATABASE_URL")
  .action(async () => (await import("./commands/worker")).worker());

program
  .command("login")
  .description("sign in to a hosted MCP server with OAuth")
  .argument("<url>", "the server's URL")
  .action(async (url) => (await import("./commands/login")).login(url));

program
  .command("logout")
  .description("forget the sign-in to an MCP server")
  .argument("<url>", "the server's URL")
  .action(async (url) => (await import("./commands/login")).logout(url));

program
  .command("reindex")
  .description("rebuild the call log and Insights from the stored runs; stop the server first")
  .action(async () => (await import("./commands/reindex")).reindex());

program
  .command("move-data")
  .description("copy the embedded database into the PostgreSQL at DATABASE_URL")
  .action(async () => (await import("./commands/move-data")).moveData());

withExperimentFlags(
  withSecondModelFlags(
    withCaseFlags(
      program
        .command("optimize")
        .description(
          "search for changes that fix the failing cases, and test them on held-out ones",
        )
        .argument("[tools]", `${TOOLS}; --agent needs none`),
    ),
    "rewriter",
    "a model that also writes descriptions, or builtin for none (default: --model)",
  )
    .option("--rounds <count>", "the most rounds of the search", wholeNumber(1), 3)
    .option(
      "--text-only",
      "change only descriptions and the system prompt, not names, schemas or order",
    )
    .option("--patch <file>", "also write the diff, for git apply")
    .option("--files <folder>", "where to write the files that a shortlist needs")
    .option("--json", "print one JSON value"),
).action(async (path, flags) => (await import("./commands/optimize")).optimizeCommand(path, flags));

const TAKES_TOOLS = /^(serve|watch|run|convert|patch|lint|rank|diagnose|eval|optimize|why)$/;
for (const command of program.commands.filter((one) => TAKES_TOOLS.test(one.name()))) {
  command
    .optionsGroup("Options:")
    .option("--group <name>", "in a folder, the agent or server whose tools to take");
  withNativeFlag(command);
}

for (const command of program.commands.filter((one) => /^(run|eval)$/.test(one.name()))) {
  command.option("--save-mocks <file>", "add what real handlers answer to a file, for --mocks");
}

for (const command of program.commands) refuseRepeatedFlags(command);

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof NoWorkingTool || isInputError(error)) {
    console.error(`error: ${plain(error.message)}`);
    process.exitCode = error instanceof NoWorkingTool ? 1 : 2;
  } else {
    throw error;
  }
}
