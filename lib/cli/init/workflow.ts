import { Document, visit } from "yaml";
import { InputError } from "@/lib/utils/errors";

export type WorkflowFacts = {
  /** From the repository's root to the folder of whetstone.yaml. */
  folder: string;
  /** The variables that hold the models' keys, each taken from the secret of that name. */
  keyVariables: string[];
  /** The git or tarball URL of Whetstone. Left out, a variable of the repository gives it. */
  installFrom?: string;
  hasAgent: boolean;
  hasBaseline: boolean;
};

export const SOURCE_VARIABLE = "WHETSTONE_SOURCE";
const RUNS_FILE = "whetstone-runs.html";

// npm would look up anything else in its registry, where a package of this name is not ours.
export const INSTALLABLE = /^(git\+(https|ssh):\/\/|https:\/\/|github:|\.\.?\/.*\.tgz$)/;
const INSTALL = `case "$${SOURCE_VARIABLE}" in
  git+https://* | git+ssh://* | https://* | github:* | ./*.tgz | ../*.tgz)
    npm install --global --install-links "$${SOURCE_VARIABLE}" ;;
  *)
    echo "::error::Set the repository's variable ${SOURCE_VARIABLE} to Whetstone's git or tarball URL. It is not on npm."
    exit 1 ;;
esac
`;

const expression = (code: string): string => `\${{ ${code} }}`;

/** A GitHub Actions workflow. Values reach its scripts only as variables, so none can become a command. */
export function workflowOf(facts: WorkflowFacts): string {
  const { folder, keyVariables, installFrom, hasAgent, hasBaseline } = facts;
  const unsafe = [folder, installFrom].find((text) => text?.match(/\$\{\{|\n/));
  if (unsafe) throw new InputError(`GitHub would not take this as text in a workflow: ${unsafe}`);
  const command = [
    "whetstone eval",
    hasAgent && "--allow-commands",
    hasBaseline && '--against "git:$BASE"',
    `--markdown "$GITHUB_STEP_SUMMARY" --html "$RUNNER_TEMP/${RUNS_FILE}"`,
  ];
  const keys = keyVariables.map((name) => [name, expression(`secrets.${name}`)]);
  const steps = [
    { uses: "actions/checkout@v5", with: { "fetch-depth": 0, "persist-credentials": false } },
    { uses: "actions/setup-node@v5", with: { "node-version": 24, "package-manager-cache": false } },
    {
      name: "Install Whetstone",
      env: { [SOURCE_VARIABLE]: installFrom ?? expression(`vars.${SOURCE_VARIABLE}`) },
      run: INSTALL,
    },
    {
      name: "Run the cases",
      env: { BASE: expression("github.event.pull_request.base.sha"), ...Object.fromEntries(keys) },
      run: command.filter(Boolean).join(" "),
    },
    {
      if: expression("!cancelled()"),
      uses: "actions/upload-artifact@v4",
      with: { name: "whetstone-runs", path: `${expression("runner.temp")}/${RUNS_FILE}` },
    },
  ];
  const document = new Document({
    name: "Whetstone",
    on: "pull_request",
    permissions: { contents: "read" },
    jobs: {
      eval: {
        "runs-on": "ubuntu-latest",
        "timeout-minutes": 30,
        defaults: folder ? { run: { "working-directory": folder } } : undefined,
        steps,
      },
    },
  });
  visit(document, {
    Map(_, step) {
      if (hasAgent && step.get("name") === "Run the cases")
        step.commentBefore = " Before this step, install what your agent needs.";
    },
  });
  return document.toString({ lineWidth: 0 });
}
