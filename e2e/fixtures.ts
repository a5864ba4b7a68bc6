import { test as base, expect } from "@playwright/test";
import { type Served, serve } from "../test-support/serve";

type Fixtures = {
  /** The server's environment: `test.use({ env: { ... } })`. */
  env: Record<string, string>;
  /** This test's own server, which `page.goto("/")` opens. */
  server: Served;
  /** Any other console error fails the test: `expectedErrors.push(/404/)`. */
  expectedErrors: RegExp[];
};

export const test = base.extend<Fixtures>({
  env: [{}, { option: true }],

  server: async ({ env }, use) => {
    const server = await serve(env);
    await use(server);
    await server.close();
  },

  baseURL: ({ server }, use) => use(server.url),

  expectedErrors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      const expected: RegExp[] = [];
      context.on("weberror", (thrown) => errors.push(thrown.error().message));
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(`${message.text()} ${message.location().url}`);
      });
      await use(expected);
      expect(errors.filter((error) => !expected.some((each) => each.test(error)))).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
