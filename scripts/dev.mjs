// Serves the app for development. Next reloads pages; a change under lib/ restarts the server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { context } from "esbuild";
import { BUNDLES } from "./bundles.mjs";
import { run } from "./shell.mjs";

/** One saved file can rebuild several bundles, which should restart the server once. */
const QUIET_MS = 300;

let server;
let restarts = Promise.resolve();
let timer;

async function restart() {
  if (server?.exitCode === null && server.kill()) await once(server, "exit");
  const words = ["bin/whetstone.js", "serve", "--dev", ...process.argv.slice(2)];
  server = spawn(process.execPath, words, { stdio: "inherit" });
}

const restartAfterBuild = {
  name: "restart-after-build",
  setup({ onEnd }) {
    onEnd(({ errors }) => {
      if (errors.length > 0) return;
      clearTimeout(timer);
      timer = setTimeout(() => {
        restarts = restarts.then(restart);
      }, QUIET_MS);
    });
  },
};

run("npm run build:lib && npm run build:viewer");
for (const bundle of BUNDLES) {
  const plugins = [...(bundle.plugins ?? []), restartAfterBuild];
  await (await context({ ...bundle, plugins })).watch();
}
process.on("SIGTERM", () => {
  server?.kill();
  process.exit();
});
