import { homedir } from "node:os";
import { expect, test } from "vitest";
import { workspaceOf } from "./editor-variables";
import { readServers } from "./read-servers";

// The names and meanings are those of VS Code's "Variables reference".
test("fills in an editor's variables, and leaves secrets as names", () => {
  const files = {
    command: `\${workspaceFolder}/bin/server`,
    args: [`\${userHome}\${/}notes`, `\${workspaceFolderBasename}`],
    env: { TOKEN: `\${input:token}` },
    cwd: `\${workspaceFolder}`,
  };
  const file = { path: "mcp.json", text: JSON.stringify({ servers: { files } }) };
  expect(readServers(file, workspaceOf("/code/harbour/.vscode"))[0].address).toEqual({
    command: "/code/harbour/bin/server",
    args: [`${homedir()}/notes`, "harbour"],
    env: { TOKEN: `\${token}` },
    cwd: "/code/harbour",
  });
  expect(workspaceOf("/code/harbour")).toBe("/code/harbour");
});
