import { FILE_MARK } from "@/lib/domain/transcript-upload";
import { createDecoder, NOT_UTF8 } from "@/lib/utils/decode-text";
import { InputError } from "@/lib/utils/errors";
import { megabytes } from "@/lib/utils/phrases";

type UploadedFile = { name: string; bytes: AsyncIterable<Uint8Array> };

const MARK = FILE_MARK.charCodeAt(0);
const MAX_NAME_LENGTH = 300;

/** The files of one upload, each name between two marks. Read each before you ask for the next. */
export async function* splitFiles(
  upload: AsyncIterable<Uint8Array>,
  limit: number,
): AsyncGenerator<UploadedFile> {
  const chunks = upload[Symbol.asyncIterator]();
  let rest: Uint8Array | undefined = new Uint8Array();
  let size = 0;

  /** Up to the next mark, which it takes away. At the upload's end, `rest` is gone. */
  async function* section(): AsyncGenerator<Uint8Array> {
    while (rest) {
      const mark = rest.indexOf(MARK);
      const piece = mark < 0 ? rest : rest.subarray(0, mark);
      rest = rest.subarray(mark < 0 ? rest.length : mark + 1);
      yield piece;
      if (mark >= 0) return;
      rest = (await chunks.next()).value;
      size += rest?.length ?? 0;
      if (size > limit) {
        rest = undefined;
        throw new InputError(`The rest is over the limit of ${megabytes(limit)} for one upload.`);
      }
    }
  }

  let name = "";
  while (rest) {
    const bytes = section();
    // Without `return`, a reader that gives up leaves the section open, and it is skipped below.
    yield { name, bytes: { [Symbol.asyncIterator]: () => ({ next: () => bytes.next() }) } };
    for await (const _ of bytes);
    const decode = createDecoder(`The upload ${NOT_UTF8}`);
    name = "";
    for await (const piece of section()) name = (name + decode(piece)).slice(0, MAX_NAME_LENGTH);
  }
}
