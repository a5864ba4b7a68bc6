import { testRule } from "@/test-support/lint-rule";

const wordy = (words) => [{ name: `t${words}`, description: "tide ".repeat(words) }];

testRule("token-budget", {
  valid: [wordy(5_000)],
  invalid: [
    [wordy(15_000), /note: .*estimated .* Largest: `t15000`/],
    [wordy(60_000), "warning"],
    [{ target: "ollama", tools: wordy(6_000) }, /warning: .*Ollama's default context/],
  ],
});
