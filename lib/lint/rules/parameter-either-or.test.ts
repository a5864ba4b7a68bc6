import { taking, testRule, withCode } from "@/test-support/lint-rule";

const text = { type: "string" };
const tide = (description, rest = {}) => ({
  ...taking({ port: text, station_id: text, day: text }, rest),
  description,
});

testRule("parameter-either-or", {
  valid: [
    [tide("Filter by port or station_id")],
    [tide("Returns either a table or a chart for the port")],
    [tide("Provide either port or station_id", { required: ["port", "day"] })],
    [
      tide("Provide either port or station_id", {
        anyOf: [{ required: ["port"] }, { required: ["station_id"] }],
      }),
    ],
  ],
  invalid: [
    [
      [tide("Provide either port or station_id.")],
      "warning: `tide` needs `port` or `station_id`, but its schema accepts `{}`",
    ],
    [[tide("You can give either a harbour's code or a station id.")], "warning"],
    [
      [tide("At least one of port and station_id is required.", { required: ["day"] })],
      /note: .* a call with neither/,
    ],
    [
      [
        {
          ...taking({ port: text, buoy: text, day: text, week: text, unit: text }),
          description: "Provide either port or buoy, and either day or week, with a unit.",
        },
      ],
      "note: `tide` needs `port` or `buoy`,",
    ],
    [
      [taking({ a: { ...text, description: "Required unless port is set" }, port: text })],
      "`a` or `port`",
    ],
    [
      withCode(
        [tide("High water")],
        'const tide = tool({ inputSchema: z.object({}), execute: () => { throw new Error("Either port or station_id must be given"); } });',
      ),
      "warning: `tide` needs `port` or `station_id`, and only its handler says so",
    ],
  ],
});
