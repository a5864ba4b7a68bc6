import type { Image } from "./messages";

const PAGE = 64 * 1024;
const ZEROS = Buffer.alloc(PAGE);

function isBlank(memory: Buffer, offset: number): boolean {
  return ZEROS.compare(memory, offset, offset + PAGE) === 0;
}

/** `spare` is used if it is large enough: touching fresh memory costs several times the copy. */
export function takeImage({ buffer }: WebAssembly.Memory, spare?: ArrayBuffer): Image {
  const memory = Buffer.from(buffer);
  const offsets: number[] = [];
  for (let offset = 0; offset < memory.length; offset += PAGE) {
    if (!isBlank(memory, offset)) offsets.push(offset);
  }
  const size = offsets.length * PAGE;
  const fits = spare && spare.byteLength >= size && spare.byteLength < 2 * size;
  const pages = fits ? Buffer.from(spare) : Buffer.allocUnsafeSlow(size);
  for (const [index, offset] of offsets.entries()) {
    memory.copy(pages, index * PAGE, offset, offset + PAGE);
  }
  return { byteLength: memory.length, offsets, pages: pages.buffer };
}

/** Leaves nothing of the guest that was there before. */
export function restoreImage({ buffer }: WebAssembly.Memory, image: Image): void {
  const memory = Buffer.from(buffer);
  const pages = Buffer.from(image.pages);
  let next = 0;
  for (let offset = 0; offset < memory.length; offset += PAGE) {
    if (image.offsets[next] === offset) pages.copy(memory, offset, next * PAGE, ++next * PAGE);
    else if (!isBlank(memory, offset)) memory.fill(0, offset, offset + PAGE);
  }
}
