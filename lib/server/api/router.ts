import type { InferRouterInputs, InferRouterOutputs, RouterClient } from "@orpc/server";
import { connections } from "./connections";
import { keys, secrets, session } from "./credentials";
import { followedFile } from "./followed-file";
import { localModels } from "./local-models";
import { models } from "./models";
import { describing } from "./openapi";
import { projects } from "./projects";
import { tools } from "./tools";
import { transcripts } from "./transcripts";

const operations = {
  connections,
  followedFile,
  keys,
  localModels,
  models,
  projects,
  secrets,
  session,
  tools,
  transcripts,
};

/** All that Whetstone can do. The browser, pages, scripts, commands and tests all call these. */
export const router = { ...operations, openApi: describing(operations) };

export type Api = RouterClient<typeof router>;
export type Inputs = InferRouterInputs<typeof router>;
export type Outputs = InferRouterOutputs<typeof router>;
