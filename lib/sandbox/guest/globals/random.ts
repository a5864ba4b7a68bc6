import { seededRandom } from "@/lib/utils/random";

let random = seededRandom(0);
let hasDrawn = false;

export function seed(value: number): void {
  random = seededRandom(value, "sandbox");
}

export function drewRandomNumbers(): boolean {
  return hasDrawn;
}

export function draw(): number {
  hasDrawn = true;
  return random();
}

/** Seeded so that runs can be repeated. It is therefore not safe for generating secrets. */
export const crypto = {
  randomUUID: (): string =>
    "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (digit) =>
      Math.floor(digit === "x" ? draw() * 16 : 8 + draw() * 4).toString(16),
    ),
  getRandomValues(array: Uint32Array): Uint32Array {
    for (const index of array.keys()) array[index] = draw() * 2 ** 32;
    return array;
  },
};
