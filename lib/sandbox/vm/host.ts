import type { HandlerReply } from "@/lib/domain/toolbox";
import { chunkName } from "../location";
import type { FromVm, Location, Service } from "../protocol";
import type { Natives } from "../thread/natives";
import { currentCallState, setCallState } from "./missing";

type Bridge = {
  hostSend: (json: string) => void;
  hostCompile: (code: string, name: string) => unknown;
  hostNative: (name: string, json: string) => string;
};

const { hostSend, hostCompile, hostNative } = globalThis as unknown as Bridge;
for (const name of ["hostSend", "hostCompile", "hostNative"]) {
  Reflect.deleteProperty(globalThis, name);
}

const { parse, stringify } = JSON;
const waiting = new Map<number, (reply: HandlerReply) => void>();
let lastTicket = 0;

export function send(message: FromVm): void {
  hostSend(stringify(message));
}

/** If this error is the timeout's interrupt, tells the host where the code was. */
export function reportIfTimeout(error: unknown): void {
  if (error instanceof Error && error.name === "InternalError" && error.message === "interrupted") {
    send({ type: "timeout", stack: error.stack ?? "" });
  }
}

export function compile(code: string, location: Location): unknown {
  return hostCompile(code, chunkName(location));
}

export function native<Name extends keyof Natives>(
  name: Name,
  ...given: Parameters<Natives[Name]>
): ReturnType<Natives[Name]> {
  try {
    return parse(hostNative(name, stringify(given)));
  } catch (error) {
    // An error from Node arrives with its name but without its class, which code may test for.
    const kind = [TypeError, RangeError].find((each) => each.name === (error as Error).name);
    throw kind ? new kind((error as Error).message) : error;
  }
}

/** Asks the host for an asynchronous service. Returns a ticket that `cancel` takes. */
export function waitFor(service: Service, onReply: (reply: HandlerReply) => void): number {
  const ticket = ++lastTicket;
  send({ type: "wait", ticket, service });
  const callState = currentCallState();
  waiting.set(ticket, (reply) => {
    setCallState(callState);
    onReply(reply);
  });
  return ticket;
}

export function cancel(ticket: number): void {
  if (waiting.delete(ticket)) send({ type: "cancel", ticket });
}

export function resume(ticket: number, reply: HandlerReply): void {
  const onReply = waiting.get(ticket);
  waiting.delete(ticket);
  onReply?.(reply);
}
