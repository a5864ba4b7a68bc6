const { writeFileSync } = require("node:fs");
const { Server, Socket } = require("node:net");
const { isMainThread } = require("node:worker_threads");

// With telemetry off, promptfoo still reports that it is off. So only loopback can be reached.
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  if (["127.0.0.1", "localhost"].includes(args.flat()[0].host)) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error("The benchmark is offline.")));
  return this;
};

// Portkey's gateway has no option for its host, and would listen on every interface.
const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  if (typeof args[0] === "number" && args[1] === undefined) args[1] = "127.0.0.1";
  return listen.apply(this, args);
};

if (isMainThread) {
  process.on("exit", () => {
    writeFileSync(`${process.env.HOME}/usage.json`, JSON.stringify(process.resourceUsage()));
  });
}
