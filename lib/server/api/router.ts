import type { InferRouterInputs, InferRouterOutputs, RouterClient } from "@orpc/server";
import { localModels } from "./local-models";
import { describing } from "./openapi";
import { projects } from "./projects";

const operations = { localModels, projects };

/** All that Whetstone can do. The browser, pages, scripts, commands and tests all call these. */
export const router = { ...operations, openApi: describing(operations) };

export type Api = RouterClient<typeof router>;
export type Inputs = InferRouterInputs<typeof router>;
export type Outputs = InferRouterOutputs<typeof router>;
