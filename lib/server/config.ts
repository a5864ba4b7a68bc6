import { resolve } from "node:path";
import envPaths from "env-paths";
import { InputError } from "@/lib/utils/errors";

export type Environment = Record<string, string | undefined>;

export type LocalConfig = {
  dataDir: string;
  /** Hugging Face, or a mirror of it. */
  hubUrl: string;
  /** Left out, a local model takes every core. */
  localThreads?: number;
};

export type Config = LocalConfig & {
  host: string;
  /** Zero takes any free port. */
  port: number;
  /** A PostgreSQL to use in place of the embedded database. */
  databaseUrl?: string;
  /** Whether this process executes runs and experiments itself. */
  works: boolean;
  /**
   * For `whetstone watch`, which lasts only as long as its agent. It takes a free port if its own is
   * taken, loads Next at the first page, and leaves other processes' experiments to them.
   */
  isBesideAgent?: boolean;
  accessToken?: string;
  /** The origin at which other people reach this server. */
  publicUrl?: string;
  /** On a team's server, the private addresses that it may still contact. */
  privateHosts?: string;
  /** Encrypts stored keys. Left out, a file in the data folder does. */
  secretKey?: string;
  /**
   * For `whetstone mcp`, which lasts as long as its agent, but whose environment is its own: the keys
   * that its command line bound to an origin.
   */
  ownKeys?: { origin: string; key: string; variable?: string }[];
  /** Where providers' keys are looked up. */
  environment: Environment;
};

export function readEnvironment(): Environment {
  return { ...process.env };
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|::1|\[::1\]|127(\.\d{1,3}){3})$/i.test(hostname);
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InputError(`The port must be a number from 0 to 65535, not "${text}".`);
}

/** The origin of an http or https URL; `what` names the setting in the error. */
export function requireOrigin(url: string, what: string): string {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return new URL(url).origin;
  throw new InputError(`${what} must be a URL that starts with http:// or https://.`);
}

/** The settings that commands use too. It leaves out those of a server. */
export function readLocalConfig(environment: Environment = readEnvironment()): LocalConfig {
  const folder = environment.WHETSTONE_DATA_DIR?.trim();
  const hubUrl = environment.HF_ENDPOINT?.trim().replace(/\/$/, "") || "https://huggingface.co";
  requireOrigin(hubUrl, "HF_ENDPOINT");
  const threads = environment.WHETSTONE_LOCAL_THREADS?.trim();
  if (threads && !/^[1-9]\d{0,3}$/.test(threads)) {
    throw new InputError(
      `WHETSTONE_LOCAL_THREADS must be a whole number from 1, not "${threads}".`,
    );
  }
  return {
    dataDir: resolve(folder || envPaths("whetstone", { suffix: "" }).data),
    hubUrl,
    localThreads: threads ? Number(threads) : undefined,
  };
}

export function readConfig(
  flags: { host?: string; port?: string; worker?: boolean } = {},
  environment: Environment = readEnvironment(),
): Config {
  const setting = (name: string): string | undefined => environment[name]?.trim() || undefined;
  const host = flags.host || setting("HOST") || "127.0.0.1";
  const accessToken = setting("WHETSTONE_ACCESS_TOKEN");
  const given = setting("WHETSTONE_PUBLIC_URL");
  const publicUrl = given && requireOrigin(given, "WHETSTONE_PUBLIC_URL");

  const databaseUrl = setting("DATABASE_URL");
  if (flags.worker === false && !databaseUrl) {
    throw new InputError(
      "--no-worker needs DATABASE_URL: workers share a PostgreSQL with the server.",
    );
  }

  const exposed = [host, publicUrl && new URL(publicUrl).hostname].find(
    (name) => name && !isLoopback(name),
  );
  if (exposed && !accessToken) {
    throw new InputError(
      `Anyone who can reach ${exposed} could use your keys and read your runs. Set WHETSTONE_ACCESS_TOKEN to a long random text, or stay on 127.0.0.1.`,
    );
  }
  return {
    host,
    port: portOf(flags.port ?? setting("PORT") ?? "3000"),
    ...readLocalConfig(environment),
    databaseUrl,
    works: flags.worker ?? true,
    accessToken,
    publicUrl,
    privateHosts: setting("WHETSTONE_PRIVATE_HOSTS"),
    secretKey: setting("WHETSTONE_SECRET_KEY"),
    environment,
  };
}

/** `PORT`, `HOST`, `DATABASE_URL` and the providers' keys are the agent's, so Whetstone does not use them. */
const OWN_SETTINGS = [
  "WHETSTONE_DATA_DIR",
  "WHETSTONE_SECRET_KEY",
  "WHETSTONE_LOCAL_THREADS",
  "HF_ENDPOINT",
];
/** Not 3000, which the agent's own web server may want. */
const PORT_BESIDE_AGENT = "3939";

/** For a server that shares its environment with the user's agent. */
export function readConfigBesideAgent(flags: Parameters<typeof readConfig>[0] = {}): Config {
  const environment = readEnvironment();
  const settings = Object.fromEntries(OWN_SETTINGS.map((name) => [name, environment[name]]));
  const port = flags.port ?? PORT_BESIDE_AGENT;
  return { ...readConfig({ ...flags, port }, settings), isBesideAgent: true };
}

/** For `serve --native`. `DATABASE_URL` is then the tools' own, and Whetstone must put no tables there. */
export function readConfigBesideTools(flags: Parameters<typeof readConfig>[0] = {}): Config {
  const { DATABASE_URL: _, ...environment } = readEnvironment();
  const config = readConfig(flags, environment);
  if (config.accessToken === undefined) return config;
  throw new InputError(
    "--native is for this machine alone, since anyone with the access token could then run code on it. Unset WHETSTONE_ACCESS_TOKEN, or leave out --native.",
  );
}
