/** Waits for SIGINT or SIGTERM, then closes and exits. */
export async function untilStopped(close: () => Promise<void>): Promise<never> {
  // The listeners stay, because npm passes on a signal that the terminal has already sent.
  await new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  await close();
  process.exit();
}
