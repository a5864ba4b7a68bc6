// Writes the edits that belong to no single tool. Each gives the patched sources, or the reason why not.
import type { EditOf } from "@/lib/domain/edit";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSource, compileSources } from "../compile";
import { patchTexts } from "../text-patch/patch-texts";
import { withClockAt } from "./clock";
import { firstDifference } from "./fingerprint";
import { writeOrder } from "./order";

type Options = { sandbox: Sandbox; now: number };

async function toolsOf(sources: Source[], { sandbox, now }: Options): Promise<ToolSpec[]> {
  const fixed = sources.map((source) => withClockAt(source, now));
  return (await compileSources(fixed, sandbox)).tools;
}

export async function withOrder(
  sources: Source[],
  names: string[],
  options: Options,
): Promise<Source[] | string> {
  const { sandbox, now } = options;
  const patched: Source[] = [];
  for (const source of sources) {
    patched.push(
      await writeOrder(source, names, (one) => compileSource(withClockAt(one, now), sandbox)),
    );
  }
  const found = await toolsOf(patched, options);
  return found.every(({ name }, at) => name === names[at])
    ? patched
    : "The tools cannot be moved into this order, because they are in several files or depend on each other. Reorder your agent's list of tools by hand.";
}

export async function withSystem(
  sources: Source[],
  edit: EditOf<"system">,
  options: Options,
): Promise<Source[] | string> {
  const { patched: files, refused } = patchTexts(
    sources.flatMap((source) => source.files),
    { tools: [], edits: [edit] },
  );
  if (refused[0]) return refused[0].message.replace("in the folder", "in the tools' files");
  const patched = sources.map((source) => ({
    ...source,
    files: files.splice(0, source.files.length),
  }));
  const changed = firstDifference(await toolsOf(sources, options), await toolsOf(patched, options));
  return changed ? `The same text is part of \`${changed}\`, which would change too.` : patched;
}
