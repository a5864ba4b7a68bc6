import { taking, testRule } from "@/test-support/lint-rule";

testRule("tool-deprecated", {
  valid: [
    ["check: Check if packages are deprecated"],
    ["list: Deprecated packages of a project"],
    ["read: Replaces the deprecated reader"],
  ],
  invalid: [
    [
      ["read: Reads a file. DEPRECATED: Use read_text."],
      "warning: `read` is deprecated, and still offered",
    ],
    [["read: [Deprecated] Reads a file"], "warning"],
    [["read: Reads a file (deprecated)"], "warning"],
    [["read: ⚠️ Deprecated - see read_text"], "warning"],
    [["read: This tool is deprecated and will go"], "warning"],
    [
      [taking({ unit: { type: "string", deprecated: true } })],
      "note: In `tide`, `unit` is deprecated",
    ],
  ],
});
