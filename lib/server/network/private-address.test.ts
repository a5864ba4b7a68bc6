import { describe, expect, test } from "vitest";
import { unruly } from "@/test-support/mcp/servers";
import { startMockProvider } from "@/test-support/mock-provider";
import { connectServers, serveForTest, withProject } from "@/test-support/real-tools";
import { openWhetstone, shopSources } from "@/test-support/whetstone";
import { createAddressCheck, isPrivate } from "./private-address";

// These addresses are only judged, never contacted.
test.each(
  `0.0.0.0 10.1.2.3 100.64.0.1 127.8.8.8 169.254.1.1 172.31.0.1 192.168.1.1 198.18.0.1 224.0.0.1
  255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::7f00:1 64:ff9b::a00:1 2002:a00:1:: fc00::1
  fe80::1%eth0 fec0::1 ff02::1 nonsense`.split(/\s+/),
)("%s is private", (address) => expect(isPrivate(address)).toBe(true));

test.each(["93.184.216.34", "172.32.0.1", "2606:2800:220:1::1", "::ffff:93.184.216.34"])(
  "%s is public",
  (address) => expect(isPrivate(address)).toBe(false),
);

test("the operator lists names, addresses, ports and ranges", () => {
  const check = createAddressCheck("Models.Internal:8080, 10.2.0.0/16 192.168.0.7,fd00::5");
  const allows = (address, port = 80, hostname = "any.example") =>
    check({ address, port, hostname });
  expect(allows("10.9.9.9", 8080, "models.internal")).toBe(true);
  expect(allows("10.9.9.9", 22, "models.internal")).toBe(false);
  expect(
    ["10.2.3.4", "::ffff:10.2.3.4", "192.168.0.7", "fd00::5"].every((each) => allows(each)),
  ).toBe(true);
  expect(["10.3.0.1", "192.168.0.70", "fd00::6"].some((each) => allows(each))).toBe(false);
  expect(() => createAddressCheck("http://models.internal/v1")).toThrow(
    /WHETSTONE_PRIVATE_HOSTS has/,
  );
});

describe("a team's server", () => {
  const team = (listed = "") =>
    openWhetstone({
      WHETSTONE_ACCESS_TOKEN: "a-long-enough-token",
      WHETSTONE_PRIVATE_HOSTS: listed,
    });

  test("refuses a private address, by number, by name and after a redirect, unless it is listed", async () => {
    const inner = await serveForTest();
    const listed = await serveForTest(({ url }, response) =>
      response.writeHead(url === "/" ? 200 : 302, { location: inner.origin }).end(),
    );
    const urls = {
      echo: inner.origin,
      hang: `http://localhost:${inner.port}`,
      refund: `${listed.origin}/on`,
      count_visit: listed.origin,
    };
    const whetstone = await team(`127.0.0.1:${listed.port}`);
    const { call } = await withProject(whetstone, {
      sources: shopSources(),
      hosts: Object.values(urls).map((url) => ({ origin: new URL(url).origin, on: true })),
      toolSettings: Object.fromEntries(
        Object.entries(urls).map(([id, url]) => [
          id,
          { handler: { kind: "http", method: "GET", url } },
        ]),
      ),
    });
    expect(await call("count_visit")).toEqual({ ok: true, value: { status: 200 } });
    for (const reply of [
      await call("echo", { text: "" }),
      await call("hang"),
      await call("refund"),
    ]) {
      expect(reply.error.message).toMatch(/does not contact private addresses/);
    }
    await expect(connectServers(whetstone, { one: { url: inner.origin } })).rejects.toThrow(
      /private addresses/,
    );
    expect(inner.requests).toEqual([]);
  });

  test("holds models to the same rule", async ({ onTestFinished }) => {
    const provider = await startMockProvider(() => ({ text: "Hi" }));
    onTestFinished(provider.close);
    await expect((await team()).api.models.test(provider.settings())).rejects.toThrow(
      /private addresses/,
    );
    await expect(
      (await team("127.0.0.0/8")).api.models.test(provider.settings()),
    ).resolves.toHaveProperty("ms");
  });

  test("starts no command", async () => {
    await expect(connectServers(await team(), { unruly })).rejects.toThrow(/runs no commands/);
  });
});
