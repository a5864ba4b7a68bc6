import type { InferRouterInputs, InferRouterOutputs, RouterClient } from "@orpc/server";
import { cases } from "./cases";
import { connections } from "./connections";
import { keys, secrets, session } from "./credentials";
import { experiments } from "./experiments";
import { followedFile } from "./followed-file";
import { insights } from "./insights";
import { liveEdits } from "./live-edits";
import { localModels } from "./local-models";
import { mocks } from "./mocks";
import { models } from "./models";
import { describing } from "./openapi";
import { optimizer } from "./optimizer";
import { projects } from "./projects";
import { recorder } from "./recorder";
import { runs } from "./runs";
import { shared } from "./shared";
import { shares } from "./shares";
import { tools } from "./tools";
import { traces } from "./traces";
import { transcripts } from "./transcripts";
import { why } from "./why";

const operations = {
  cases,
  connections,
  experiments,
  followedFile,
  keys,
  insights,
  liveEdits,
  localModels,
  mocks,
  models,
  optimizer,
  projects,
  recorder,
  runs,
  secrets,
  session,
  shared,
  shares,
  tools,
  traces,
  transcripts,
  why,
};

/** All that Whetstone can do. The browser, pages, scripts, commands and tests all call these. */
export const router = { ...operations, openApi: describing(operations) };

export type Api = RouterClient<typeof router>;
export type Inputs = InferRouterInputs<typeof router>;
export type Outputs = InferRouterOutputs<typeof router>;
