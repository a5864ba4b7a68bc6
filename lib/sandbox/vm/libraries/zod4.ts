import * as z from "zod/v4";
import { convertZod4 } from "./convert-zod4";
import { libraries } from "./library";

// Compiling a parser takes more time than it saves in the few calls of one conversation.
z.config({ jitless: true });
// Zod initialises each schema type on first use. Doing it here puts that work in the snapshot.
const sample = z.object({
  text: z.string().min(1).max(9).regex(/a/).describe("").optional(),
  count: z.number().int().min(0).max(9).default(1),
  list: z.array(z.enum(["a"])).nullable(),
  flag: z.boolean(),
});
convertZod4(sample, "input", { onNonJsonType() {}, onRefinement() {} });
sample.safeParse({});

libraries.zod4 = { z, convert: convertZod4, ownConverter: z.toJSONSchema };
