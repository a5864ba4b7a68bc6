import { seededRandom } from "@/lib/utils/random";

let random = seededRandom(0);
let wasUsed = false;

export function seed(value: number): void {
  random = seededRandom(value, "sandbox");
}

export function usedRandomNumbers(): boolean {
  return wasUsed;
}

export function nextRandom(): number {
  wasUsed = true;
  return random();
}

/** Seeded so that runs can be repeated. It is therefore not safe for generating secrets. */
export const crypto = {
  randomUUID: (): string =>
    "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (digit) =>
      Math.floor(digit === "x" ? nextRandom() * 16 : 8 + nextRandom() * 4).toString(16),
    ),
  getRandomValues(array: Uint32Array): Uint32Array {
    for (const index of array.keys()) array[index] = nextRandom() * 2 ** 32;
    return array;
  },
};
