import { run } from "./shell.mjs";
import { buildIfNeeded, installIfNeeded } from "./up-to-date.mjs";

installIfNeeded();
const { installChromiumIfNeeded } = await import("./chromium.mjs");
installChromiumIfNeeded();
run("npm run lint");
buildIfNeeded();
run("npm run types");
run("npm run test:unit");
run("npm run test:browser");
