import { homedir } from "node:os";
import { basename, dirname, sep } from "node:path";

const VARIABLE = /\$\{(workspace(?:Folder|Root)(?:Basename)?|userHome|pathSeparator|\/)\}/g;

/** The folder that an editor has open when it reads the server list in this folder. */
export function workspaceOf(folder: string): string {
  return /^\.(vscode|cursor|roo|gemini|zed)$/.test(basename(folder)) ? dirname(folder) : folder;
}

/** Fills in the variables that VS Code and Cursor define, which look like our names for secrets. */
export function withEditorVariables(text: string, workspace: string): string {
  return text.replace(VARIABLE, (_, name: string) => {
    if (name === "userHome") return homedir();
    if (!name.startsWith("workspace")) return sep;
    return name.endsWith("Basename") ? basename(workspace) : workspace;
  });
}
