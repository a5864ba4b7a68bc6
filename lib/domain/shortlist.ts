/** Of the tool that the shortlist guard adds. No provider takes such a name for a tool. */
export const SEARCH_TOOL_ID = "#search";
