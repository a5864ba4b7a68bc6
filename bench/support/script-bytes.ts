/** For `page.evaluate`: the compressed size of the scripts that a page has loaded. */
export const SCRIPT_BYTES = `performance.getEntriesByType("resource")
  .filter(({ name }) => /\\.js(\\?|$)/.test(name))
  .reduce((bytes, script) => bytes + script.encodedBodySize, 0)`;
