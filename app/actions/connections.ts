"use server";

import { attempt } from "@/app/whetstone";
import type { ModelSettings } from "@/lib/domain/model";
import type { SecretEntry } from "@/lib/domain/network-access";
import type { RunSummary } from "@/lib/domain/run";
import type { McpServer, ServerAddress, SourceFile } from "@/lib/domain/source";
import type { HttpHandler, MockHandler } from "@/lib/domain/tool";
import type { Result } from "@/lib/utils/result";

export async function readServers(file: SourceFile): Promise<Result<McpServer[]>> {
  return attempt(({ connections }) => connections.readServers(file));
}

export async function disconnectServer(address: ServerAddress): Promise<Result<void>> {
  return attempt(({ connections }) => connections.disconnect(address));
}

export async function checkHandler(handler: HttpHandler): Promise<Result<HttpHandler>> {
  return attempt(({ connections }) => connections.checkHandler(handler));
}

export async function checkModel(settings: ModelSettings): Promise<Result<ModelSettings>> {
  return attempt(({ connections }) => connections.checkModel(settings));
}

export async function recentRuns(projectId: string): Promise<Result<RunSummary[]>> {
  return attempt(async ({ runs }) => (await runs.list(projectId)).runs);
}

export async function recordedResults(
  runId: string,
  toolId: string,
): Promise<Result<MockHandler["byArguments"]>> {
  return attempt(({ connections }) => connections.recordedResults(runId, toolId));
}

export async function listSecrets(): Promise<Result<SecretEntry[]>> {
  return attempt(({ connections }) => connections.secrets());
}

export async function setSecret(entry: SecretEntry, value: string): Promise<Result<void>> {
  return attempt(({ connections }) => connections.setSecret({ ...entry, value }));
}

export async function removeSecret(entry: SecretEntry): Promise<Result<void>> {
  return attempt(({ connections }) => connections.removeSecret(entry));
}
