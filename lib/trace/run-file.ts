import type { RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import type { Run, RunSetup } from "@/lib/domain/run";
import { mapValues } from "@/lib/utils/collections";
import { isObject, stringifyJson } from "@/lib/utils/json";

/** A request's fields as places in `parts`: one for a value, and one for each item of a list. */
type PackedRequest = Record<string, number | number[]>;

/** A conversation in which what its requests and turns repeat stands once, so it grows with what is new. */
export type PackedRuns = {
  setups: RunSetup[];
  parts: Json[];
  runs: (Omit<Run, "setup"> & { setup: number; requests: Record<string, PackedRequest> })[];
};

/** Adds a value to a list unless its equal is there, and gives its place. */
function createPlacer<Value>(list: Value[]): (value: Value) => number {
  const places = new Map<string, number>();
  return (value) => {
    const text = stringifyJson(value);
    const place = places.get(text) ?? list.push(value) - 1;
    places.set(text, place);
    return place;
  };
}

export function packRuns(runs: Run[]): PackedRuns {
  const packed: PackedRuns = { setups: [], parts: [], runs: [] };
  const placeSetup = createPlacer(packed.setups);
  const placePart = createPlacer(packed.parts);
  for (const run of runs) {
    const requests: Record<string, PackedRequest> = {};
    const events = run.events.map((event): RunEvent => {
      if (event.type !== "step-request" || !isObject(event.body)) return event;
      requests[event.seq] = mapValues(event.body, (value) =>
        Array.isArray(value) ? value.map(placePart) : placePart(value),
      );
      return { ...event, body: undefined };
    });
    packed.runs.push({ ...run, setup: placeSetup(run.setup), events, requests });
  }
  return packed;
}

/** It copies nothing: requests share their parts. */
export function unpackRuns({ setups, parts, runs }: PackedRuns): Run[] {
  function at<Value>(list: Value[], place: number): Value {
    const value = list[place];
    if (value === undefined) throw new RangeError(`It refers to a part that it lacks: ${place}.`);
    return value;
  }
  const valueAt = (places: number | number[]): Json =>
    Array.isArray(places) ? places.map((place) => at(parts, place)) : at(parts, places);

  return runs.map(({ requests, ...run }) => ({
    ...run,
    setup: at(setups, run.setup),
    events: run.events.map((event) => {
      const request = event.type === "step-request" && requests[event.seq];
      return request ? { ...event, body: mapValues(request, valueAt) } : event;
    }),
  }));
}
