import { testRule } from "@/test-support/lint-rule";

testRule("name-duplicate", {
  valid: [
    ["get_user", "get_order"],
    ["get_user", "Get_User"],
    ["constructor", "__proto__"],
  ],
  invalid: [
    [["get_user", { id: "get_user~2", name: "get_user" }], "error: 2 tools are named `get_user`"],
    [
      {
        tools: ["get_user", { id: "get_user~2", name: "get_user" }],
        sources: [{ kind: "files", id: "main", files: [], group: { kind: "other", unread: [] } }],
      },
      "note",
    ],
  ],
});
