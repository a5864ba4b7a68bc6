import { expect, test } from "vitest";
import { bytesOf, calls, says, user } from "@/test-support/transcripts";
import { openShop } from "@/test-support/whetstone";

test("runs are grouped by cause, and each count opens exactly its runs", async () => {
  const { api, projectId } = await openShop([]);
  const errors = ["Error: order # not found", "Error: order # not found", "Error: card expired"];
  const lines = Array.from({ length: 60 }, (_, at) => {
    const failing = calls("pay", {}, errors[at % 3].replace("#", `A-${at}`));
    return JSON.stringify([
      user("Hi"),
      says("Hello."),
      user(`Pay ${at}`),
      ...failing,
      says("Sorry."),
    ]);
  });
  await api.transcripts.import({ body: ReadableStream.from(bytesOf(lines.join("\n"))) });
  async function fixes() {
    const found = await api.insights.fixes({ projectId });
    return found.unexamined > 0 ? fixes() : found.fixes;
  }

  const [missing, expired, ...others] = await fixes();
  expect([missing, expired, others]).toMatchObject([
    { title: expect.stringMatching(/^`pay` fails with “.*order … not found”$/), runs: 40 },
    { title: expect.stringContaining("card expired"), runs: 20 },
    [],
  ]);
  const { runs } = await api.insights.runsWithCause({ projectId, cause: expired.id });
  expect(runs.map(({ prompt }) => Number(prompt.slice(4)) % 3)).toEqual(Array(20).fill(2));
  expect((await api.insights.fixes({ projectId, origin: "workbench" })).fixes).toEqual([]);

  await api.runs.remove({ projectId, runs: [runs[0].id], confirmedCount: 1 });
  expect(await fixes()).toMatchObject([{ runs: 40 }, { runs: 19 }]);
});
