import { expect, it } from "vitest";
import { applyEdits } from "@/lib/schema/edits";
import { spec, taking } from "@/test-support/lint-rule";
import { lint } from "../lint";

const needing = (name, description, field) => ({
  ...taking({ [field]: { type: "string" } }, { required: [field] }, name),
  description,
});
const mixUps = async (tools) =>
  (await lint({ tools, sources: [], off: [] })).filter(({ harm }) => harm === "mix-up");
const fixesOf = async (tools) => {
  const [{ fix, otherFixes }] = await mixUps(tools);
  return [fix, ...otherFixes];
};

const MAIL = [
  needing("send_email_notification", "Send an email", "customer"),
  needing("send_notification_email", "Send a notification", "team"),
];

it("offers each way out of a look-alike pair, and each settles the warning", async () => {
  const fixes = await fixesOf(MAIL);
  expect(fixes.map(({ label }) => label)).toEqual([
    "Say when to use which",
    "Rename to send_email_notification_for_customer and send_notification_email_for_team",
    "Merge into send_email_notification_scoped",
    "Keep only send_email_notification",
    "Keep only send_notification_email",
  ]);
  for (const { edits } of fixes) {
    const { tools, conflicts } = applyEdits(MAIL, edits);
    expect(conflicts).toEqual([]);
    expect((await mixUps(tools)).filter(({ severity }) => severity !== "note")).toEqual([]);
  }
});

it("takes the difference from the descriptions, or else from the parameters", async () => {
  const [byText] = await fixesOf([
    spec("getUser: Gets a profile"),
    spec("fetchUser: Fetches the billing account. Slow."),
  ]);
  expect(byText.edits[0].text).toBe(
    "Gets a profile. To fetch the billing account, use `fetchUser` instead.",
  );
  const [byField] = await fixesOf(MAIL);
  expect(byField.edits[1].text).toBe(
    "Send a notification. When the request gives the customer, use `send_email_notification` instead.",
  );
});

it("lets the verb tell one from many, and never takes a name that is in use", async () => {
  const pair = [spec("get_user"), spec("get_users")];
  const labels = async (tools) => (await fixesOf(tools)).map(({ label }) => label);
  expect(await labels(pair)).toContain("Rename to list_users");
  const taken = [...pair, spec({ id: "list_users", name: "census" })];
  expect((await labels(taken)).join()).not.toContain("Rename");
});

it("does not merge a read with a write", async () => {
  const fixes = await fixesOf([MAIL[0], { ...MAIL[1], settings: { effect: "write" } }]);
  expect(fixes.map(({ label }) => label).join()).not.toContain("Merge");
});

it("reports a pair once, however many ways it looks alike in", async () => {
  expect(await mixUps([spec("get_user: A profile"), spec("get_users: A profile")])).toHaveLength(1);
});
