/** Whether a call that waits on this waits for a person, which makes its run `waiting`. */
export const isOnPerson = (on: string | undefined): boolean => on === "approval" || on === "result";
