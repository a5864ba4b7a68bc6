import { z } from "zod";
import { MockHandler } from "./tool";

/** Recorded answers, by the name that each tool has in its source. */
export const MockFile = z.record(z.string(), MockHandler.shape.byArguments.unwrap());
export type MockFile = z.infer<typeof MockFile>;
