// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readerOf } from "./find-text";
import { patchTexts } from "./patch-texts";

const described = (was, text, toolId = "tide") => ({ kind: "describe", toolId, was, text });
const parameter = (name, was, text) => ({
  ...described(was, text),
  kind: "describe-parameter",
  path: [name],
});
const toolOf = (id, description) => ({
  id,
  name: id,
  description,
  inputSchema: { type: "object" },
});

function patch(files, edits, more = {}) {
  const given = Object.entries(files).map(([path, text]) => ({ path, text }));
  const { patched, refused } = patchTexts(given, { tools: [], edits, ...more });
  return {
    files: Object.fromEntries(patched.map(({ path, text }) => [path, text])),
    refused: refused.map(({ message }) => message),
  };
}

const OLD = "Gives the tide at a port.";

describe("the quoting stays", () => {
  it.each([
    [
      "a.py",
      "x = Field(description='Gives the tide at a port.')",
      "Gives the port's tide.",
      "x = Field(description='Gives the port\\'s tide.')",
    ],
    [
      "a.py",
      'x = ("Gives the tide "\n  "at a port.")',
      "Gives a tide at a dock.",
      'x = ("Gives a tide "\n  "at a dock.")',
    ],
    ["a.py", 'x = ("Gives the tide "\n  "at a port.")', "Gives the tide", 'x = ("Gives the tide")'],
    [
      "a.py",
      'x = f"Gives the tide at a {kind}."',
      "Gives {x} at a port.",
      'x = f"Gives {{x}} at a {kind}."',
    ],
    [
      "a.py",
      'x = "Gives the tide at a {kind}.".format(kind=k)',
      "Gets the tide at a port.",
      'x = "Gets the tide at a {kind}.".format(kind=k)',
    ],
    ["a.py", 'x = r"Gives the tide at a port."', 'Gives "it".', 'x = "Gives \\"it\\"."'],
    [
      "a.py",
      'x = " ".join(["Gives the tide", "at a port."])',
      "Gets the tide at a bay.",
      'x = " ".join(["Gets the tide", "at a bay."])',
    ],
    [
      "a.py",
      'x = dedent("""\\\n    Gives the tide at a port.\n""")',
      `${OLD}\nNo waves.`,
      'x = dedent("""\\\n    Gives the tide at a port.\n    No waves.\n""")',
    ],
    [
      "a.ts",
      "f(`Gives the tide at a ${kind}.`)",
      "Gives `${x}` at a port.",
      "f(`Gives \\`\\${x}\\` at a ${kind}.`)",
    ],
    [
      "a.ts",
      "f(`Gives the tide at a ${kind}`)",
      `${OLD} Now.`,
      "f(`Gives the tide at a ${kind} Now.`)",
    ],
    [
      "a.js",
      "f('Gives the ' +\n 'tide at a port.')",
      "Gives the\ntide at a port.",
      "f('Gives the\\n' +\n 'tide at a port.')",
    ],
    [
      "a.go",
      "package a\nvar x = f(`Gives the tide at a port.`)",
      "Gives the `tide` at a port.",
      'package a\nvar x = f(`Gives the ` + "`" + `tide` + "`" + ` at a port.`)',
    ],
    [
      "a.go",
      'package a\ntype A struct {\n B int `json:"b" jsonschema:"required,description=Gives the tide at a port."`\n}',
      'High, or "low".',
      'package a\ntype A struct {\n B int `json:"b" jsonschema:"required,description=High\\\\, or \\"low\\"."`\n}',
    ],
    [
      "a.yaml",
      "d: Gives the tide at a port. # why\n",
      "Gives the tide.",
      "d: Gives the tide. # why\n",
    ],
    ["a.yaml", "d: Gives the tide at a port.\n", "Gives: the #1 tide", 'd: "Gives: the #1 tide"\n'],
    [
      "a.yaml",
      "d: >-\n  Gives the tide\n  at a port.\ne: 1\n",
      `${OLD}\nNo: waves.`,
      "d: >-\n  Gives the tide\n  at a port.\n\n  No: waves.\ne: 1\n",
    ],
    [
      "a.yaml",
      "d: |\n  Gives the tide at a port.\n",
      `${OLD}\n\n- high`,
      "d: |\n  Gives the tide at a port.\n\n  - high\n",
    ],
    [
      "a.toml",
      "d = 'Gives the tide at a port.' # it's",
      "Gives the port's tide.",
      "d = \"Gives the port's tide.\" # it's",
    ],
    [
      "a.json",
      '{"d": "Gives the tide at a port\\u002e"}',
      "Gets the tide at a port.",
      '{"d": "Gets the tide at a port\\u002e"}',
    ],
    [
      "a.md",
      "\uFEFF---\r\na: 1\r\n---\r\nGives the tide at a port.\r\n",
      `${OLD}\nMore.`,
      "\uFEFF---\r\na: 1\r\n---\r\nGives the tide at a port.\r\nMore.\r\n",
    ],
  ])("%s: %s", (path, source, text, wanted) => {
    expect(patch({ [path]: source }, [described(OLD, text)])).toEqual({
      files: { [path]: wanted },
      refused: [],
    });
  });

  it.each([
    ["a.py", `x = '${OLD}'`],
    ["a.py", `x = """${OLD}"""`],
    ["a.py", `x = rf"${OLD}"`],
    ["a.ts", `f(\`${OLD}\`)`],
    ["a.go", `package a\nvar x = f(\`${OLD}\`)\n`],
    ["a.yaml", `d: ${OLD}\n`],
    ["a.yaml", `d: >\n  ${OLD}\n`],
    ["a.toml", `d = """${OLD}"""`],
  ])("any text stays text in %s: %s", (path, source) => {
    const word = fc.constantFrom(..."\"'`\\${}#:%\n\t é😀".match(/./gsu), '"""', "tide", "port");
    const texts = fc.array(word, { maxLength: 12 }).map((words) => words.join("").trim());
    fc.assert(
      fc.property(texts, (text) => {
        const { files, refused } = patch({ [path]: source }, [described(OLD, text)]);
        const { literals, errors } = readerOf(path)(files[path]);
        expect([refused, errors, literals.at(-1).value.trim()]).toEqual([[], 0, text]);
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe("docstrings", () => {
  const GOOGLE = `@function_tool
def tide(port, day):
    """Gives the tide
    at a port.

    Args:
        port (str): The port's name,
            in English.
        day: The day.

    Returns:
        The times.
    """
`;
  const was = "Gives the tide\nat a port.";

  it.each(["\n", "\r\n"])(
    "the summary and the parameters change apart, with line ends %j",
    (end) => {
      const edits = [
        described(was, `${was}\n\nNot for "waves"`),
        parameter("port", "The port's name, in English.", "The port's code, in English."),
        parameter("day", "The day.", "The day.\nAs ISO."),
      ];
      const wanted = GOOGLE.replace("a port.", 'a port.\n\n    Not for "waves"')
        .replace("name,", "code,")
        .replace("The day.", "The day.\n            As ISO.");
      expect(patch({ "a.py": `\uFEFF${GOOGLE.replaceAll("\n", end)}` }, edits)).toEqual({
        files: { "a.py": `\uFEFF${wanted.replaceAll("\n", end)}` },
        refused: [],
      });
    },
  );

  it.each([":param day: The day.", "Parameters\n    ----------\n    day : str\n        The day."])(
    "finds %j",
    (entry) => {
      const source = `def tide(day):\n    """Tides.\n\n    ${entry}\n    """\n`;
      expect(
        patch({ "a.py": source }, [parameter("day", "The day.", "A date.")]).files["a.py"],
      ).toBe(source.replace("The day", "A date"));
    },
  );

  it("finds a summary that the framework wrapped in its own text", () => {
    const long = GOOGLE.replace("a port", "a sea port or a harbour");
    const sent =
      "<summary>Gives the tide\nat a sea port or a harbour.</summary>\n<returns>The times.</returns>";
    expect(
      patch({ "a.py": long }, [described(sent, sent.replace("Gives", "Gets"))]).files["a.py"],
    ).toBe(long.replace("Gives", "Gets"));
  });

  it("refuses text that the framework would read as a section", () => {
    expect(patch({ "a.py": GOOGLE }, [described(was, `${was}\n\nArgs:\n  x: y`)]).refused).toEqual([
      expect.stringContaining("without changing something else"),
    ]);
  });

  it.each([
    [
      '"""Gives the "tide" now."""',
      'Gives the "tide" now.',
      'Gives the "tide"',
      '"""Gives the "tide\\""""',
    ],
    [
      '"""Tides.\n\n\tHigh.\n\t"""',
      "Tides.\n\nHigh.",
      "Tides.\n\nHigh.\nLow.",
      '"""Tides.\n\n\tHigh.\n\tLow.\n\t"""',
    ],
    [
      '"""Tides.\n\n\tArgs:\n\t  a: Port."""',
      "Tides.\n\nArgs:\n  a: Port.",
      "Tides.",
      '"""Tides."""',
    ],
  ])("stays a docstring: %j", (source, old, text, wanted) => {
    const { files } = patch({ "a.py": `def tide():\n\t${source}\n` }, [described(old, text)]);
    expect(files["a.py"]).toBe(`def tide():\n\t${wanted}\n`);
  });

  it("gives a tool its first docstring", () => {
    const source = "@tool\ndef tide():\n    return 1\n";
    expect(patch({ "a.py": source }, [described("", 'Say "hi"')]).files["a.py"]).toBe(
      '@tool\ndef tide():\n    """Say "hi\\""""\n    return 1\n',
    );
  });
});

describe("an edit is refused alone", () => {
  const WIND = 'wind = tool("Gives the wind at sea.")\n';
  it.each([
    [`a = f("${OLD}")\nb = f("${OLD}")`, described(OLD, "New"), /2 places: a.py:1 and a.py:2/],
    [`# ${OLD}`, described(OLD, "New"), /not found/],
    [
      'x = f"Gives the tide at a {kind}."',
      described(OLD, "Gives the tide at a bay."),
      /a.py:1.*computes/,
    ],
    [
      'x = g("Gives the tide at a %s." % kind)',
      described(OLD, "Gives 5% at a port."),
      /cannot be written/,
    ],
    [
      `TEXT = "${OLD}"\nf(description=TEXT)\nprint(TEXT)`,
      described(OLD, "New"),
      /constant.*a.py:2 and a.py:3/,
    ],
    ['x = row["port"]', parameter("port", "port", "A port"), /not found/],
    [
      'f(name="tide")\nif call == "tide": pass',
      { kind: "rename", toolId: "tide", name: "sea" },
      /by hand.*a.py:1 and a.py:2/,
    ],
    ["tools = [tide]", { kind: "disable", toolId: "tide" }, /by hand.*a.py:1/],
    ["def tide(port): pass", parameter("port", "", "A port"), /`port` has no description yet/],
  ])("%s", (source, edit, message) => {
    const other = described("Gives the wind at sea.", "Gives gusts.", "wind");
    expect(patch({ "a.py": source, "b.py": WIND }, [edit, other])).toEqual({
      files: { "a.py": source, "b.py": 'wind = tool("Gives gusts.")\n' },
      refused: [expect.stringMatching(message)],
    });
  });

  it("if another tool has its text from the same place, unless both get the edit", () => {
    const files = { "a.yaml": `tide: &same ${OLD}\nebb: *same\n` };
    const tools = [toolOf("tide", OLD), toolOf("ebb", OLD)];
    const edits = [described(OLD, "New"), described(OLD, "New", "ebb")];
    expect(patch(files, edits.slice(0, 1), { tools }).refused).toEqual([
      expect.stringContaining("also describes `ebb`"),
    ]);
    expect(patch(files, edits, { tools }).files["a.yaml"]).toBe("tide: &same New\nebb: *same\n");
  });
});

it("renames a tool whose name stands once", () => {
  const edits = [{ kind: "rename", toolId: "tide", name: "sea" }];
  expect(patch({ "a.py": 'f(name="tide")' }, edits).files["a.py"]).toBe('f(name="sea")');
});

it("edits the system prompt where a library's text stands before it", () => {
  const source = 'x = f"{PREFIX}\\nYou answer questions about tides for {user}. Be brief."';
  const was =
    "# Context\nYou are one of several agents, and hand over to the others.\nYou answer questions about tides for Ada. Be brief.";
  const system = { kind: "system", was, text: was.replace("brief", "kind") };
  expect(patch({ "a.py": source }, [system]).files["a.py"]).toBe(source.replace("brief", "kind"));
});

it("edits a constant that is a part of the system prompt, unless another prompt has it too", () => {
  const source =
    'RULES = "Never guess the time of a tide."\na = f"You help sailors to plan their trips. {RULES}"\n';
  const was = "You help sailors to plan their trips. Never guess the time of a tide.";
  const system = { kind: "system", was, text: was.replace("guess", "invent") };
  expect(patch({ "a.py": source }, [system]).files["a.py"]).toBe(source.replace("guess", "invent"));
  expect(patch({ "a.py": `${source}b = f"Hi. {RULES}"` }, [system]).refused).toEqual([
    expect.stringContaining("all its uses"),
  ]);
});
