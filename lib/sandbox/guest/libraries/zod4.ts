import * as z from "zod/v4";
import { convertZod4 } from "./convert-zod4";
import { libraries } from "./library";

// Compiling a parser costs more than the few calls of one conversation save.
z.config({ jitless: true });
libraries.zod4 = { z, convert: convertZod4 };
