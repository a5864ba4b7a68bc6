const { writeFileSync } = require("node:fs");
const { prototype } = require("node:net").Socket;
const { isMainThread } = require("node:worker_threads");

// With telemetry off, promptfoo still reports that it is off. So only loopback can be reached.
const { connect } = prototype;
prototype.connect = function (...args) {
  if (["127.0.0.1", "localhost"].includes(args.flat()[0].host)) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error("The benchmark is offline.")));
  return this;
};

if (isMainThread) {
  process.on("exit", () => {
    writeFileSync(`${process.env.HOME}/usage.json`, JSON.stringify(process.resourceUsage()));
  });
}
