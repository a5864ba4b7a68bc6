/** Of these only .xlsx and .xlsm can be read. The others get advice on how to save them. */
export function isWorkbook(path: string): boolean {
  return /\.(xls[xmb]?|ods|numbers)$/i.test(path);
}

/** What a sheet is called once it is a file of its own. */
export function sheetPath(workbook: string, sheet: string): string {
  return `${workbook}, sheet "${sheet}"`;
}

export function isSheet(path: string): boolean {
  return /\.\w+, sheet ".*"$/.test(path);
}
