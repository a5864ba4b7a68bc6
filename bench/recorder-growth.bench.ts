// How the recorder's storage grows with one long conversation, and its memory with many requests.
import { sql } from "kysely";
import pidusage from "pidusage";
import { playTurn } from "./support/play-agent";
import { startProvider } from "./support/provider";
import { startRecorder } from "./support/proxies";

const REQUESTS = Number(process.env.REQUESTS ?? 100_000);
const SAMPLES = 10;
const STEPS = 4;
const AT_ONCE = 16;

const recorder = await startRecorder(await startProvider());
let turns = 0;

async function databaseBytes(): Promise<number> {
  await recorder.stored(turns);
  const size = sql<{
    bytes: number;
  }>`select page_count * page_size as bytes from pragma_page_count, pragma_page_size`;
  return (await size.execute(recorder.db)).rows[0].bytes;
}

async function measureStorage(steps: number): Promise<void> {
  const before = await databaseBytes();
  const played = await playTurn(recorder, steps, true);
  turns += 1;
  const kilobytes = ((await databaseBytes()) - before) / 1000;
  const sent = played.reduce((sum, { sentBytes }) => sum + sentBytes, 0) / 1000;
  console.log(
    `${steps} steps: ${sent.toFixed(0)} kB sent, ${played[steps - 1].sentBytes / 1000} kB in the last request; ${kilobytes.toFixed(0)} kB stored, ${(kilobytes / steps).toFixed(1)} a step`,
  );
}

async function playUntil(lastTurn: number): Promise<void> {
  while (turns < lastTurn) await playTurn(recorder, STEPS, ++turns % 2 === 0);
}

try {
  for (const steps of [20, 200, 400]) await measureStorage(steps);
  for (let sample = 1; sample <= SAMPLES; sample++) {
    const began = performance.now();
    const lastTurn = turns + REQUESTS / SAMPLES / STEPS;
    await Promise.all(Array.from({ length: AT_ONCE }, () => playUntil(lastTurn)));
    await recorder.stored(turns);
    const seconds = (performance.now() - began) / 1000;
    const mebibytes = (await pidusage(recorder.pid)).memory / 2 ** 20;
    console.log(
      `${(sample * REQUESTS) / SAMPLES} requests: ${mebibytes.toFixed(0)} MiB, ${seconds.toFixed(1)} s`,
    );
  }
} finally {
  await recorder.close();
  pidusage.clear();
}
