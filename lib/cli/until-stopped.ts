/** Waits for SIGINT, SIGTERM or `ended`, then closes and exits. */
export async function untilStopped(
  close: () => Promise<void>,
  ended?: Promise<unknown>,
): Promise<never> {
  // The listeners stay, because npm passes on a signal that the terminal has already sent.
  await new Promise((resolve) => {
    process.on("SIGINT", resolve).on("SIGTERM", resolve);
    ended?.then(resolve, resolve);
  });
  await close();
  process.exit();
}
