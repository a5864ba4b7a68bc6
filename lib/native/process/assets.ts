import { readFileSync } from "node:fs";

const TEXT = /\.(sql|mdx?|txt|html?|graphql|gql|ya?ml|toml|prompt|csv|xml|hbs|mustache|svg)$/i;
const STYLES = /\.(css|s[ac]ss|less)$/i;
/** Outside a bundler, importing one of these throws. */
const MARKER = /[\\/]node_modules[\\/](server|client)-only[\\/]/;

/** What a bundler gives for an import that Node cannot load. Undefined for any other. */
export function assetText(path: string, query: string, known?: string): string | undefined {
  if (TEXT.test(path) || /\braw\b/.test(query)) {
    return known ?? readFileSync(path, "utf8");
  }
  return STYLES.test(path) || MARKER.test(path) ? "" : undefined;
}
