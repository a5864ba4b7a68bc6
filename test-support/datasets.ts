import { readFileSync } from "node:fs";
import { join } from "node:path";

const root = process.env.WHETSTONE_DATASETS;

/** For `describe.skipIf`: the public data sets are not part of the repository. */
export const noDatasets = !root;

export function datasetPath(path: string): string {
  if (!root) throw new Error("Set WHETSTONE_DATASETS to the folder that holds the data sets.");
  return join(root, path);
}

export function readDataset(path: string): string {
  return readFileSync(datasetPath(path), "utf8");
}

export function readDatasetLines<Row>(path: string): Row[] {
  return readDataset(path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
