import { execFileSync, spawnSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { findProgram } from "../scripts/programs.mjs";
import { freePort } from "./http-server";

const DEBIAN = "/usr/lib/postgresql";
const PG_CTL = findProgram(
  ["pg_ctl"],
  existsSync(DEBIAN) ? readdirSync(DEBIAN).map((each) => join(DEBIAN, each, "bin")) : [],
);

export const hasPostgres = PG_CTL !== undefined;

/** PostgreSQL refuses to run as root. */
function account() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

/** A real server of its own on loopback. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "whetstone-postgres-"));
  const user = account();
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const port = await freePort();
  const options = { ...user, cwd: folder, env: { PGDATA: join(folder, "data") } };
  const control = (...words) => execFileSync(PG_CTL, words, options);
  const settings = `-h 127.0.0.1 -p ${port} -k '' -c fsync=off`;
  const start = () => control("start", "-l", "log", "-o", settings);
  const stop = () => spawnSync(PG_CTL, ["stop", "-m", "immediate"], options);
  control("init", "-o", "-U whetstone -A trust -E UTF8 --no-sync");
  start();

  return {
    url: `postgres://whetstone@127.0.0.1:${port}/postgres`,
    start,
    stop,
    close() {
      stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** The URL of a new, empty database on a server. */
export async function newDatabase(serverUrl) {
  const name = `test_${crypto.randomUUID().slice(0, 8)}`;
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(`create database ${name}`);
  await client.end();
  return new URL(name, serverUrl).href;
}
