/** What the model did in the reply after a call failed. */
export const REACTIONS = {
  recovered: "Called it again, and it worked",
  changed: "Changed the arguments, and failed again",
  repeated: "Repeated the same call, and failed again",
  switched: "Called another tool",
  answered: "Answered without it",
  none: "Had no next reply",
} as const;
export type Reaction = keyof typeof REACTIONS;
