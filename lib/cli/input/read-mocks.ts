import { MockFile } from "@/lib/domain/mock-file";
import { checkInput } from "@/lib/server/check-input";
import { readJson } from "./read-edits";

export async function readMocksFile(path: string): Promise<MockFile> {
  return checkInput(MockFile, await readJson(path), `The file of mocks ${path}`);
}
