import { unzipSync } from "fflate";
import Papa from "papaparse";
import readWorkbook from "read-excel-file/universal";
import { LIMITS } from "@/lib/domain/limits";
import type { SourceFile } from "@/lib/domain/source";
import { sheetPath } from "@/lib/domain/workbooks";
import { InputError } from "@/lib/utils/errors";
import { megabytes } from "@/lib/utils/phrases";

function unpackedBytes(bytes: Uint8Array): number {
  let total = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (name.endsWith(".xml")) total += originalSize;
      return false;
    },
  });
  return total;
}

function textOf(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? "");
  return cell.toISOString().replace(/T00:00:00\.000Z$|\.000Z$/, "");
}

/** Each sheet that holds anything, as CSV with a record for each of its rows. */
export async function sheetsOf(path: string, bytes: Uint8Array): Promise<SourceFile[]> {
  let sheets: { sheet: string; data: unknown[][] }[];
  try {
    if (unpackedBytes(bytes) > LIMITS.workbookBytes) {
      throw new InputError(
        `${path} unpacks to more than the limit of ${megabytes(LIMITS.workbookBytes)}.`,
      );
    }
    // As text, a long id keeps every digit that the workbook has.
    sheets = await readWorkbook(bytes, { parseNumber: (digits) => digits });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${path} cannot be read as a workbook. Save it as .xlsx with no password, or as "CSV UTF-8", and try again.`,
    );
  }
  const filled = sheets.filter(({ data }) => data.some((row) => row.some((cell) => cell !== null)));
  if (filled.length === 0) throw new InputError(`Every sheet of ${path} is empty.`);
  return filled.map(({ sheet, data }) => ({
    path: sheetPath(path, sheet),
    text: Papa.unparse(
      data.map((row) => row.map(textOf)),
      { newline: "\n" },
    ),
  }));
}
