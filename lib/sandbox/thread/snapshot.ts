import type { MemorySnapshot } from "./messages";

/** Smaller pages would mean less to copy, and more comparisons. */
const PAGE = 16 * 1024;
const ZEROS = Buffer.alloc(PAGE);

/** A snapshot's pages, by their offset in the memory. */
export type Pages = Map<number, Buffer>;

export function pagesOf({ offsets, pages }: MemorySnapshot): Pages {
  return new Map(offsets.map((offset, index) => [offset, Buffer.from(pages, index * PAGE, PAGE)]));
}

/** The offsets of the pages that differ from the base. A page that the base lacks is all zeros. */
export function changedOffsets({ buffer }: WebAssembly.Memory, base?: Pages): number[] {
  const memory = Buffer.from(buffer);
  const offsets: number[] = [];
  for (let offset = 0; offset < memory.length; offset += PAGE) {
    const page = base?.get(offset) ?? ZEROS;
    if (page.compare(memory, offset, offset + PAGE) !== 0) offsets.push(offset);
  }
  return offsets;
}

/** With a base, it holds one VM's changes. Without one, it is a base itself, which all threads may read. */
export function takeSnapshot(memory: WebAssembly.Memory, base?: Pages): MemorySnapshot {
  const offsets = changedOffsets(memory, base);
  const bytes = Buffer.from(memory.buffer);
  const size = offsets.length * PAGE;
  const pages = base ? Buffer.allocUnsafeSlow(size) : Buffer.from(new SharedArrayBuffer(size));
  for (const [index, offset] of offsets.entries()) {
    bytes.copy(pages, index * PAGE, offset, offset + PAGE);
  }
  return { byteLength: bytes.length, offsets, pages: pages.buffer };
}

/** Sets the pages at these offsets to those of the base. */
export function writePages({ buffer }: WebAssembly.Memory, base: Pages, offsets: number[]): void {
  const memory = Buffer.from(buffer);
  for (const offset of offsets) memory.set(base.get(offset) ?? ZEROS, offset);
}
