/** How a family of open models writes a call, which its server's parser must turn into a real one. */
export type CallFormat = {
  /** As in "It is written in ___". */
  label: string;
  /** Its `--tool-call-parser` in vLLM. */
  parser?: string;
  pattern: RegExp;
};

const format = (label: string, parser: string | undefined, pattern: RegExp): CallFormat => ({
  label,
  parser,
  pattern,
});

/** Markup that only a call has, from each family's chat template. The first that matches names the family. */
export const MARKED_FORMATS: CallFormat[] = [
  format(
    "Kimi K2's format",
    "kimi_k2",
    /<\|tool_calls_section_begin\|>|<\|tool_call_(argument_)?begin\|>/,
  ),
  format("Kimi K3's format", "kimi_k3", /<\|open\|>call tool=/),
  format("DeepSeek V4's format", "deepseek_v4", /<[｜|]DSML[｜|]tool_calls>/),
  format("DeepSeek V3.2's format", "deepseek_v32", /<[｜|]DSML[｜|](function_calls|invoke)/),
  format("the format of DeepSeek V3 and R1", "deepseek_v3", /function<[｜|]tool[▁_]sep[｜|]>/),
  format("DeepSeek V3.1's format", "deepseek_v31", /<[｜|]tool[▁_](calls?[▁_]begin|sep)[｜|]>/),
  format("Seed-OSS's format", "seed_oss", /<seed:tool_call>/),
  format("MiniMax M2's format", "minimax_m2", /<minimax:tool_call>/),
  format("MiniMax M3's format", "minimax_m3", /\]<\]minimax\[>\[<(tool_call|invoke)/),
  format("Hunyuan 3's format", "hy_v3", /<tool_calls?:\w+>/),
  format("LongCat's format", "longcat", /<longcat_tool_call>/),
  format("Gemma 4's format", "gemma4", /<\|tool_call>/),
  format("FunctionGemma's format", "functiongemma", /<start_function_call>/),
  format("gpt-oss's Harmony format", "openai", /\bto=functions\.[\w-]/),
  format("Mistral's format", "mistral", /\[TOOL_CALLS\]|\w\[ARGS\]\{/),
  format("Llama 3's format", "llama3_json", /<\|python_tag\|>/),
  format("Llama 4's format", "llama4_pythonic", /<\|python_start\|>/),
  format("LFM's format", "lfm2", /<\|tool_call_start\|>/),
  format("Command's format", "cohere_command3", /<\|START_ACTION\|>/),
  format("Apertus's format", "apertus", /<\|tools_prefix\|>/),
  format("Inkling's format", "inkling", /<\|content_invoke_tool_json\|>/),
  format("GigaChat's format", "gigachat3", /<\|function_call\|>|function call<\|role_sep\|>/),
  format("InternLM's format", "internlm", /<\|action_start\|>/),
  format("Solar's format", undefined, /<\|tool_call:begin\|>/),
  format("Nemotron's format", undefined, /<TOOLCALL>/),
  format("Muse's format", undefined, /<atem:(function_calls|invoke)/),
  format("the format of Granite 3 and Phi-4", undefined, /<\|tool_call\|>/),
  format("Phi-4's format", "phi4_mini_json", /\bfunctools\[\s*\{/),
  format("Olmo 3's format", "olmo3", /<function_calls>\s*[\w.-]+\(/),
  format("MiniCPM's format", "minicpm5", /<function name="/),
  format(
    "the XML of Qwen3-Coder and Qwen3.5",
    "qwen3_coder",
    /<function=[\w.-]+>\s*<|<tool_call>\s*<function=/,
  ),
  format("the function tags of Llama 3.1 and Functionary", undefined, /<function=[\w.-]+/),
  format("GLM's format", "glm47", /<tool_call>\s*[\w.-]+\s*(<arg_key>|<\/tool_call>)|<arg_key>/),
  format("the Hermes format of Qwen, Granite 4 and SmolLM3", "hermes", /<tool_call>/),
  format("tags around JSON", undefined, /<(tool_calls|function_calls?|tool_use)>\s*[[{<]/),
  format("Claude's XML", undefined, /<invoke name="/),
];

/**
 * Calls without markup: some families have none, and a server may have dropped the special tokens of
 * others. Each pattern captures the tool's name, and counts only if that tool was offered.
 */
export const BARE_FORMATS: CallFormat[] = [
  format("Kimi K2's format", "kimi_k2", /\bfunctions\.([\w.-]+):\d+\s*\{/g),
  format("Gemma 4's format", "gemma4", /\bcall:([\w.-]+)\{/g),
  format("Gemma 3's tool code", undefined, /^[ \t]*print\((?:default_api\.)?([\w.-]+)\(/gm),
  format("ReAct's style", undefined, /^Action: *([\w.-]+)\s+Action Input:/gm),
  format(
    "the JSON of Llama 3",
    "llama3_json",
    /"name"\s*:\s*"([^"\n]+)"\s*,\s*"parameters"\s*:\s*\{(?!\s*"(?:type|properties)"\s*:\s*(?:"object|"dict|\{))/g,
  ),
  format(
    "plain JSON",
    undefined,
    /"(?:name|tool|tool_name|function|action)"\s*:\s*"([^"\n]+)"\s*,[^{}]{0,100}"(?:arguments|parameters|params|args|input|action_input)"\s*:(?!\s*\{\s*"type"\s*:\s*"(?:object|dict)")/g,
  ),
  format(
    "plain JSON",
    undefined,
    /^\W{0,9}"(?:arguments|parameters)"\s*:.*"name"\s*:\s*"([^"\n]+)"/gs,
  ),
  format("Python's syntax", undefined, /^\[?\{'name': '([^'\n]+)', '(?:arguments|parameters)':/g),
  format("plain JSON", undefined, /^[\s[]*\{\s*"([^"\n]+)"\s*:\s*\{/g),
  format(
    "Python's syntax",
    "pythonic",
    /(?:^[ \t]*\[?|\[)[ \t]*([\w.-]+)\((?=\s*(?:\w+\s*=|\)))/gm,
  ),
  format("Python's syntax", "pythonic", /^\[?([\w.-]+)\(.*\)\]?$/gs),
  format("a name before JSON", undefined, /^(?:>>>)?([\w.-]+)\s*\{\s*["}]/gm),
];

/** A whole reply in one of these forms is a call, whatever tool it names. */
export const WHOLE_CALLS: CallFormat[] = [
  format("Python's syntax", "pythonic", /^\[[\w.-]+\(\w+=.*\)\]$/s),
  format(
    "plain JSON",
    undefined,
    /^\[?\s*\{\s*"name"\s*:\s*"[\w.-]+"\s*,\s*"(arguments|parameters)"\s*:\s*\{.*\}\s*\]?$/s,
  ),
];
