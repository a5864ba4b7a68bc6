import { expect, it } from "vitest";
import { FILE_MARK } from "@/lib/domain/transcript-upload";
import { bytesOf, calls, LOST_PARCEL, user } from "@/test-support/transcripts";
import { openShop, openWhetstone } from "@/test-support/whetstone";

it("makes a project whose tools answer as recorded, and a conversation that any model can go on with", async () => {
  const shop = await openShop([
    { calls: [{ name: "get_shipment", arguments: { order_id: "A-1041" } }] },
    { text: "Done." },
  ]);
  const { opens, ...report } = await shop.api.transcripts.import({
    body: ReadableStream.from(bytesOf(LOST_PARCEL)),
    query: { project: "new", modelOf: shop.projectId },
  });
  expect(report).toMatchObject({
    transcripts: 1,
    calls: 2,
    unread: 0,
    notes: [],
  });
  expect(await shop.runs.conversation(opens.runId)).toHaveLength(2);
  expect(shop.provider.requests).toEqual([]);

  const { runId } = await shop.runs.start({
    projectId: opens.projectId,
    prompt: "Again",
    parent: { runId: opens.runId },
  });
  expect(await shop.watch(runId)).toContainEqual(
    expect.objectContaining({ outcome: "ok", result: { order_id: "A-1041", state: "delivered" } }),
  );
  expect(shop.provider.requests[0].body.messages).toHaveLength(LOST_PARCEL.messages.length + 1);
});

it("takes several files, infers the tools that none defines, and says which file it could not read", async () => {
  const whetstone = await openWhetstone();
  const files = {
    "a.json": JSON.stringify(
      [user("A"), ...calls("__proto__", { id: 1, note: "x" }, "one")],
      null,
      2,
    ),
    "é.txt": "a\0b".repeat(50),
    "c.json": `\uFEFF${JSON.stringify([user("C"), ...calls("__proto__", { id: "2" }, "two")])}`,
  };
  const upload = Object.entries(files).map(([name, text]) => FILE_MARK + name + FILE_MARK + text);
  const report = await whetstone.api.transcripts.import({
    body: ReadableStream.from(bytesOf(upload.join(""), 5)),
    query: { project: "new" },
  });
  expect(report).toMatchObject({
    transcripts: 2,
    problems: [expect.stringMatching(/^é.txt: It is not UTF-8 text. Save it as UTF-8/)],
  });
  expect(report.notes[0]).toMatch(/inferred/);

  const project = await whetstone.projects.require(report.opens.projectId);
  expect((await whetstone.api.tools.analyze(project)).tools).toMatchObject([
    {
      place: { file: "inferred-tools.json" },
      inputSchema: { properties: { id: { type: ["number", "string"] } }, required: ["id"] },
    },
  ]);
});

it("makes no project of nothing, and keeps what came before an upload broke off", async () => {
  const whetstone = await openWhetstone();
  expect(
    await whetstone.api.transcripts.import({
      body: ReadableStream.from(bytesOf("hello")),
      query: { project: "new" },
    }),
  ).toMatchObject({
    transcripts: 0,
    unread: 1,
  });
  expect(await whetstone.projects.list()).toHaveLength(1);

  async function* bytes() {
    yield* bytesOf(`${JSON.stringify(LOST_PARCEL)}\n`.repeat(3));
    throw new Error("aborted");
  }
  await expect(
    whetstone.api.transcripts.import({
      body: ReadableStream.from(bytes()),
      query: { project: "new" },
    }),
  ).rejects.toThrow("aborted");
  const [{ id, name }] = await whetstone.projects.list();
  expect([name, (await whetstone.runs.list(id)).runs.length]).toEqual(["3 transcripts", 6]);
});
