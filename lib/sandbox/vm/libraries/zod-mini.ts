import * as z from "zod/v4/mini";
import { convertZod4 } from "./convert-zod4";
import { libraries } from "./library";

z.config({ jitless: true, ...z.locales.en() });
libraries["zod-mini"] = { z, convert: convertZod4 };
