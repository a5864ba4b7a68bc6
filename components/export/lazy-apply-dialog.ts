import { lazy } from "react";

/** The dialog's code is loaded when it is first opened. */
export const LazyApplyDialog = lazy(() => import("./apply-dialog"));
