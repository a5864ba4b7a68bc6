// Secrets that are recognised by their own form, whatever name they stand under.

// In JSON text, a word may also start after an escape such as \n.
const START = String.raw`(?:\b|(?<=\\[nrt]))`;
const PREFIX = String.raw`(?:sk-|[srp]k_(?:live|test)_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|glsa_|xox[a-z]-|xapp-|xai-|gsk_|hf_|npm_|whsec_|pplx-|AIza|GOCSPX-|ya29\.|SG\.|shp(?:at|ca|pa|ss)_|lin_api_|ntn_|pypi-Ag|dop_v1_|dckr_pat_|sbp_|sb_secret_|sntry[su]_|hv[sb]\.|tvly-|r8_|nvapi-|figd_|ATATT)`;

// Written as {n,}, a word of many megabytes would overflow the stack.
const atLeast = (count: number, { source }: RegExp): string => `${source}{${count}}${source}*`;
const JWT_PART = String.raw`${atLeast(8, /[\w-]/)}\.`;

/** A shape has two groups: what leads up to a secret, and the secret. */
const shapeOf = (lead: string, secret: string): RegExp => new RegExp(`(${lead})(${secret})`, "g");

export const SHAPES: [name: string, shape: RegExp][] = [
  // Without a digit or a capital, it is a name such as `npm_package_dependencies`.
  [
    "key",
    shapeOf(
      START,
      String.raw`${PREFIX}(?![a-z]{1,12}[_-][a-z_-]{1,60}\b(?!-))${atLeast(15, /[\w.-]/)}[\w-]`,
    ),
  ],
  ["key", shapeOf(START, "A[KS]IA[A-Z0-9]{16}")],
  ["token", shapeOf(`${START}(?<!-)`, String.raw`eyJ${JWT_PART}${JWT_PART}[\w-]*`)],
  ["key", shapeOf("-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----", String.raw`[\w+/=\s\\]+`)],
  [
    "token",
    shapeOf("Bearer +|Basic +", String.raw`(?=[\w.~+/-]*[\d=])${atLeast(8, /[\w.~+/=-]/)}`),
  ],
  [
    "webhook",
    shapeOf(
      String.raw`hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/`,
      atLeast(20, /[\w/-]/),
    ),
  ],
  // A Telegram bot's token.
  ["token", shapeOf(String.raw`(?:\b|bot)\d{8,12}:`, String.raw`AA[\w-]{30,40}`)],
  // A token in place of the user's name, as Git hosts and Sentry take it.
  ["token", shapeOf("https?://", String.raw`(?=[\w-]{0,200}\d)[\w-]{20,200}(?=@)`)],
  // SQL, and ODBC's braces.
  [
    "password",
    shapeOf(
      String.raw`\b(?:IDENTIFIED BY|identified by|PASSWORD|with password) '`,
      String.raw`(?!\$\{)(?:[^'\n]|''){1,200}(?=')`,
    ),
  ],
  [
    "password",
    shapeOf(String.raw`;(?:Pwd|PWD|Password)=\{`, String.raw`(?![A-Za-z_.]+\})[^}\n]{4,200}(?=\})`),
  ],
  // The password in a URL runs to the last @ before the host. Digits and a slash are a port.
  [
    "password",
    shapeOf(
      String.raw`://[^\s"/:?#[]{0,100}:(?!\d{1,5}[/?#,]|\$?\{[\w.]+\}@)`,
      String.raw`[^\s"@]{1,200}(?:@[^\s"/@?,]{0,100}){0,5}(?=@)`,
    ),
  ],
  [
    "password",
    shapeOf(
      String.raw`\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[\w.@-]{0,100}:`,
      String.raw`[^\s"'$\\][^\s"'\\]*`,
    ),
  ],
  [
    "password",
    shapeOf(
      String.raw`\b(?:(?:mysql|mariadb)\w{0,5} [^\n]{0,200}?(?<= )-p|sshpass -p ?)["']?`,
      String.raw`[^\s"'$\\][^\s"'\\]*`,
    ),
  ],
];
