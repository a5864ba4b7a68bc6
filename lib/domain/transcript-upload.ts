/** In an upload of several files, each starts with its name between two of these. JSON cannot contain one. */
export const FILE_MARK = "\x1e";
