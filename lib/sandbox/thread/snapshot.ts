import type { MemorySnapshot } from "./messages";

export const PAGE = 64 * 1024;
const ZEROS = Buffer.alloc(PAGE);

function usedOffsets(memory: Buffer): number[] {
  const offsets: number[] = [];
  for (let offset = 0; offset < memory.length; offset += PAGE) {
    if (ZEROS.compare(memory, offset, offset + PAGE) !== 0) offsets.push(offset);
  }
  return offsets;
}

/** Reuses `spare` if its size fits, because writing to new memory is several times slower. */
export function takeSnapshot({ buffer }: WebAssembly.Memory, spare?: ArrayBuffer): MemorySnapshot {
  const memory = Buffer.from(buffer);
  const offsets = usedOffsets(memory);
  const size = offsets.length * PAGE;
  const fits = spare && spare.byteLength >= size && spare.byteLength < 2 * size;
  const pages = fits ? Buffer.from(spare) : Buffer.allocUnsafeSlow(size);
  for (const [index, offset] of offsets.entries()) {
    memory.copy(pages, index * PAGE, offset, offset + PAGE);
  }
  return { byteLength: memory.length, offsets, pages: pages.buffer };
}

/** Erases all memory of the previous VM. `used` has the offsets of its pages, if they are known. */
export function restoreSnapshot(
  { buffer }: WebAssembly.Memory,
  snapshot: MemorySnapshot,
  used?: number[],
): void {
  const memory = Buffer.from(buffer);
  const pages = Buffer.from(snapshot.pages);
  const overwritten = new Set(snapshot.offsets);
  for (const offset of used ?? usedOffsets(memory)) {
    if (!overwritten.has(offset)) memory.fill(0, offset, offset + PAGE);
  }
  for (const [index, offset] of snapshot.offsets.entries()) {
    pages.copy(memory, offset, index * PAGE, (index + 1) * PAGE);
  }
}
