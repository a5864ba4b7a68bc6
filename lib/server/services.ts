import type { NetworkAccess } from "@/lib/domain/network-access";
import { newProject } from "@/lib/domain/new-project";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import type { Database } from "@/lib/store/database/tables";
import {
  createExperimentStore,
  type ExperimentStore,
} from "@/lib/store/experiments/experiment-store";
import { createOptimizationStore } from "@/lib/store/experiments/optimization-store";
import { createKeyStore } from "@/lib/store/key-store";
import { createLiveSwitches } from "@/lib/store/live-switches";
import { createProjectStore } from "@/lib/store/project-store";
import { createRecorderStore } from "@/lib/store/recorder-store";
import { createRunStore, type RunStore } from "@/lib/store/runs/run-store";
import { createEndedSessions } from "@/lib/store/session-store";
import { createShareStore } from "@/lib/store/share-store";
import { createUncheckedProjects } from "@/lib/store/unchecked-projects";
import { resultOf } from "@/lib/utils/result";
import { type CommandScope, projectsOfCommand } from "./command-scope";
import type { Config } from "./config";
import { createDeletions, type Deletions } from "./deletions";
import { stopAbandonedOptimizations } from "./experiments/abandoned-optimizations";
import { createExperiments, type Experiments } from "./experiments/experiments";
import { createOptimizer, type Optimizer } from "./experiments/optimizer";
import { type Access, createAccess } from "./http/access";
import { createKeys, type Keyring, type Keys } from "./keys/keys";
import { createLiveEdits, type LiveEdits } from "./live/live-edits";
import { createNetworkAccess } from "./network/network-access";
import { restrictOutbound } from "./network/outbound-fetch";
import { createAddressCheck } from "./network/private-address";
import type { SecretStore } from "./network/secrets";
import { openStorage } from "./open-storage";
import { FIRST_EXAMPLE, FIRST_EXAMPLE_HANDLE, readExample } from "./projects/examples";
import { createFiles, type Files } from "./projects/files";
import { projectOfFolder } from "./projects/folder-project";
import type { Follower } from "./projects/follow-file";
import { createProjects, type Projects } from "./projects/projects";
import { upgradeSecrets } from "./projects/upgrade-secrets";
import { createLocalModels, type LocalModels } from "./providers/local-models";
import { openModel } from "./providers/open-model";
import { createRecorder, type Recorder } from "./recorder/recorder";
import { createRuns, type Runs } from "./runs/runs";
import { createLinks, type LinkService } from "./sharing/links";
import { createSpanReceiver, type SpanReceiver } from "./spans/span-receiver";

/** What operations work with. A process has one set. */
export type Services = {
  access: Access;
  projects: Projects & Files;
  /** Of the projects that follow a file on this machine, by project id. */
  followers: Map<string, Follower>;
  runs: Runs;
  recorder: Recorder;
  spans: SpanReceiver;
  liveEdits: LiveEdits;
  links: LinkService;
  db: Database;
  deletions: Deletions;
  experiments: Experiments;
  optimizer: Optimizer;
  keys: Keys;
  keyring: Keyring;
  /** The server's keys, or in a command those that its flags name. */
  modelKeys: Pick<Keyring, "keyFor">;
  secrets: SecretStore;
  network: NetworkAccess;
  sandbox: Sandbox;
  runStore: RunStore;
  experimentStore: ExperimentStore;
  localModels: LocalModels;
  isHealthy: () => Promise<boolean>;
  close: () => Promise<void>;
};

export async function createServices(config: Config, command?: CommandScope): Promise<Services> {
  const isForTeam = config.accessToken !== undefined;
  restrictOutbound(isForTeam ? createAddressCheck(config.privateHosts ?? "") : undefined);
  const { db, cluster } = await openStorage(config);
  const sandbox = command?.sandbox ?? createSandbox();
  const localModels = createLocalModels(config);
  const runStore = createRunStore(db);
  const { keys, keyring, secrets } = createKeys(createKeyStore(db), config);
  const network =
    command?.network ??
    createNetworkAccess({
      secrets: secrets.all,
      advice: () => "Set it under Connections, or on the tool's Run tab.",
      commandsAllowed: !isForTeam,
      signIn: { store: secrets, advice: () => "Reconnect it under Connections to sign in." },
    });
  const projectStore = createProjectStore(db);
  const projects = {
    ...createProjects(projectStore, secrets),
    ...(command && projectsOfCommand(command, projectStore)),
  };
  if (!command)
    await upgradeSecrets({ unchecked: createUncheckedProjects(db), projects, secrets, network });
  const runs = await createRuns({
    db,
    store: runStore,
    projects,
    keyring,
    sandbox,
    network,
    cluster,
    skipsRecovery: command !== undefined,
  });
  const liveEdits = createLiveEdits(createLiveSwitches(db), projects);
  const recorder = createRecorder({
    middlewaresOf: liveEdits.middlewaresOf,
    addresses: createRecorderStore(db),
    projects,
    sandbox,
    openLog: runs.openLog,
  });
  const deletions = createDeletions(db, runs);
  const followers = new Map<string, Follower>();
  const spans = createSpanReceiver({
    db,
    isShared: cluster !== undefined,
    projects,
    runs,
    sandbox,
    defaultProject: async () =>
      recorder.watched?.projectId ??
      [...followers.keys()][0] ??
      (isForTeam
        ? projects.ensure("received traces", newProject({ name: "Received traces" }))
        : projectOfFolder(projects)),
  });
  if (!command) await spans.recover();
  const files = createFiles(projects, runs, keyring);
  const links = await createLinks(createShareStore(db), keyring, config);
  const experimentStore = createExperimentStore(db);
  const optimizationStore = createOptimizationStore(db, runs.owner);
  const experiments = createExperiments({
    isPinned: command !== undefined,
    runsOnlyItsOwn: config.isBesideAgent,
    beforeSweep: () => stopAbandonedOptimizations(optimizationStore, experimentStore),
    store: experimentStore,
    recorder,
    projects,
    runs,
    keyring: command ?? keyring,
    sandbox,
    network,
    works: config.works,
    announce: cluster && ((id) => cluster.enqueue("experiment", id)),
  });
  const optimizer = createOptimizer({
    store: optimizationStore,
    experiments,
    runStore,
    openRewriter: async (model) =>
      openModel(model, command ? command.rewriterKey : await keyring.keyFor(model)),
  });
  if (!command) await experiments.sweep();
  if (!command && (await projects.list()).length === 0) {
    await projects.ensure(FIRST_EXAMPLE_HANDLE, await readExample(FIRST_EXAMPLE));
  }
  if (config.works && runs.startQueued)
    await cluster?.work({ run: runs.startQueued, experiment: experiments.sweep });

  return {
    access: createAccess(config.accessToken, createEndedSessions(db)),
    projects: { ...projects, ...files },
    followers,
    spans,
    recorder,
    liveEdits,
    runs,
    links,
    db,
    deletions,
    experiments,
    optimizer,
    keys,
    keyring,
    modelKeys: command ?? keyring,
    secrets,
    network,
    sandbox,
    runStore,
    experimentStore,
    localModels,
    isHealthy: async () => (await resultOf(projects.list())).ok,
    async close() {
      await cluster?.stopWork();
      await optimizer.close();
      await deletions.close();
      await experiments.close();
      await recorder.close();
      await spans.close();
      await runs.close();
      await network.close();
      await localModels.close();
      await sandbox.close();
      await cluster?.close();
      await db.destroy();
    },
  };
}
