import { expect, it } from "vitest";
import { projectOfFolder } from "@/lib/server/projects/folder-project";
import { runIn, writeFolder } from "@/test-support/exported-agent";
import { BINARY } from "@/test-support/serve";
import { bytesOf, chatTool, LOST_PARCEL } from "@/test-support/transcripts";
import { openWhetstone } from "@/test-support/whetstone";

it("lists the folder's runs, shows one with its findings, and diagnoses against given tools", async () => {
  const folder = writeFolder([
    { path: "log.json", text: JSON.stringify(LOST_PARCEL) },
    { path: "tools.json", text: JSON.stringify([chatTool("get_shipment", "Carrier data", "id")]) },
  ]);
  const env = { WHETSTONE_DATA_DIR: writeFolder([]), DATABASE_URL: "" };
  const { api, projects } = await openWhetstone(env);
  const query = { project: await projectOfFolder(projects, folder) };
  const { opens } = await api.transcripts.import({
    body: ReadableStream.from(bytesOf(LOST_PARCEL)),
    query,
  });
  const run = (line) =>
    runIn(folder, process.execPath, [BINARY, ...line.split(" "), "--json"], env);
  const [listed, shown, missing, diagnosed] = await Promise.all(
    ["runs", `show ${opens.runId}`, "show nope", "diagnose log.json --tools tools.json"].map(run),
  );

  expect(JSON.parse(listed.stdout)).toMatchObject([{ id: opens.runId }, { calls: 1 }]);
  expect(JSON.parse(shown.stdout)).toMatchObject({
    status: "completed",
    calls: [{ name: "search_help", outcome: "ok" }],
    findings: [{ kind: "claimed-action" }, { kind: "answer-from-nothing" }],
  });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('no run "nope"') });
  expect(JSON.parse(diagnosed.stdout).calls).toMatchObject([
    { outcome: "invalid-arguments" },
    { outcome: "unknown-tool" },
  ]);
});
