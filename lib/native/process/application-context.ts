import type { Members } from "./native-tool";
import { log } from "./standard-streams";

/**
 * A call's context, in which the members that only the application has are undefined. Reading one
 * is shown on the timeline, since the result may then differ from the application's.
 */
export function withApplicationMembers(context: Members, keys: string[]): Members {
  for (const key of keys.filter((one) => context[one] === undefined)) {
    const message = `The tool read \`${key}\`, which only your application passes. Export it in \`context\` from whetstone.tools.ts.`;
    let isReported = false;
    Object.defineProperty(context, key, {
      enumerable: false,
      get() {
        if (!isReported) log("warn", message);
        isReported = true;
      },
    });
  }
  return context;
}
