import type { Program } from "../program/program";
import type { ToVm, VmRequest } from "../protocol";
import { withPartsCalled } from "./call-parts";
import { abort, execute, validate } from "./calls";
import { describe } from "./describe";
import { toFailedAnswer } from "./failure";
import { resetConsole } from "./globals/console";
import { installGlobals } from "./globals/install";
import { seed, usedRandomNumbers } from "./globals/random";
import { resume, send } from "./host";
import { type Loaded, load } from "./load";
import { setCallState } from "./missing";
import { type NamedTool, nameTools } from "./name-tools";
import { withRoutedHandler } from "./routed-handlers";

const { parse } = JSON;
let ready: Promise<{ loaded: Loaded; tools: NamedTool[] }>;

async function answer(request: VmRequest): Promise<unknown> {
  const { loaded, tools } = await ready;
  if (request.type === "describe") return describe(tools, loaded);
  const tool = tools.find(({ key }) => key === request.tool);
  if (!tool) throw new Error(`The source did not define \`${request.tool}\` this time.`);
  if (request.type === "validate") return validate(tool, request.input);
  const callState = setCallState({});
  // If the handler caught a missing dependency, its result is not what the application would give.
  return execute(tool, request).finally(() => {
    if (callState.missing) throw callState.missing;
  });
}

function receive(message: ToVm): void {
  resetConsole();
  setCallState({});
  if (message.type === "seed") seed(message.seed);
  else if (message.type === "abort") abort(message.id);
  else if (message.type === "resume") resume(message.ticket, message.reply);
  else {
    void answer(message)
      .then((value) => ({ ok: true as const, value }), toFailedAnswer)
      .catch(toFailedAnswer)
      .then((reply) => send({ type: "answer", id: message.id, answer: reply }));
  }
}

installGlobals();
Object.assign(globalThis, {
  vm_load(json: string): void {
    send({ type: "loading" });
    const program: Program = parse(json);
    ready = load(program).then(async (loaded) => {
      const named = nameTools(loaded.modules, program.isGroup);
      const called = await Promise.all(
        named.map((tool) => withPartsCalled(tool, program.assumesDefaults)),
      );
      send({ type: "loaded", reusable: !usedRandomNumbers() });
      return { loaded, tools: called.map((tool) => withRoutedHandler(tool, loaded.modules)) };
    });
  },
  vm_receive: (json: string): void => receive(parse(json)),
});
