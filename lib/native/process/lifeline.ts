// A thread of its own, because the main one may be in an endless loop when Whetstone is killed.
import { Socket } from "node:net";
import { LIFELINE } from "../protocol";

// A negative id stands for the process group, which holds whatever the tools started.
const everything = process.platform === "win32" ? process.pid : -process.pid;

new Socket({ fd: LIFELINE, writable: false })
  .on("error", () => {})
  .on("close", () => process.kill(everything, "SIGKILL"))
  .resume();
