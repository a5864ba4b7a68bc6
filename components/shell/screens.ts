/** A project's screens, by their path below it. */
export const SCREENS = [
  { label: "Workbench", path: "" },
  { label: "Cases", path: "/cases" },
  { label: "Experiments", path: "/experiments" },
  { label: "Runs", path: "/runs" },
  { label: "Insights", path: "/insights" },
];
