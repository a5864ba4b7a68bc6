/** The file was read, but each of its tools has an error: status 1, where bad input is 2. */
export class NoWorkingTool extends Error {}
