/** In an upload of several files, each starts with its name between two of these. JSON cannot contain one. */
export const FILE_MARK = "\x1e";

/** In place of a project's id, asks an import to make a project. */
export const NEW_PROJECT = "new";
