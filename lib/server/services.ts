export type { Whetstone as Services } from "./whetstone";
