import { run } from "./shell.mjs";

run("next build", { NEXT_TELEMETRY_DISABLED: "1" });
