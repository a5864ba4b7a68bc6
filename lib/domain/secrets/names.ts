/**
 * What a name says about its value.
 * - `secret`: it is one, whatever it looks like (`password`, `api_token`).
 * - `ambiguous`: it is one unless it is a word or two (`token`, which may be "ethereum").
 * - `if-random`: it is one only if it looks generated (`key`, which is mostly a map's key).
 */
export type NameKind = "secret" | "ambiguous" | "if-random";

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().replace(/\s+/g, "|")})$`);

/** Every name that may be a secret's holds one of these, so text is searched for them first. */
export const NAME_HINT =
  /key|token|secret|pass|pw|auth|cred|bearer|cookie|pin|dsn|sig|otp|cv[vc]|jwt|pat\b|phrase|mnemonic|(?:recovery|backup).?code/i;

/** Words after the one that counts, as in `SECRET_KEY_BASE`. */
const SUFFIX = oneOf(String.raw`\d+ v value base hash plain plaintext text raw b hex pem string str
  header prod production live test dev staging old new confirm confirmation`);
const SECRET_WORD =
  /(?:passw(?:or)?ds?|passphrase|passcode|secrets?|(?:api|access|secret|private)keys?|(?:api|access|auth|refresh)token|^authorization|^t?otp|^cv[vc]|^jwt)$/;
const AMBIGUOUS_WORD = oneOf("auth credentials? creds bearer cookies? pin dsn pwd pw mnemonic");
const SECRET_KEY = oneOf(`api access secret private app application auth licen[cs]e signing
  encryption master client subscription service account admin ssh session consumer webhook role
  functions deploy hmac shared stripe openai anthropic sendgrid mailgun twilio aws`);
const PUBLIC_KEY = oneOf(`primary foreign sort partition range hash row cache storage idempotency
  public publishable object issue project space lookup group index map translation order hot
  meta context config state settings data`);
const PUBLIC_TOKEN = oneOf(`page next prev previous continuation cursor sync pagination max min per
  input output first last stop end eos bos pad unk cancel cancellation idempotency unexpected`);
const TRADED_TOKEN = oneOf("from to base quote buy sell source target destination native design");
const SECRET_PASS = oneOf(`db database user admin root smtp mail email ftp ssh proxy redis mysql pg
  postgres mongo auth key store wifi login`);
/** `PASSWORD_ADMIN` is a password, and `PASSWORD_POLICY` is not. */
const ABOUT_SECRET =
  oneOf(`ur[li] endpoint length size policy hint ttl expiry lifetime at ms seconds
  minutes days count regex pattern prefix field required enabled error expired invalid address list
  symbol budget arn rounds`);
/** Counts and settings are kept under the names of tools, such as `reset_password`. */
const VERB = oneOf(`get set has is use list create update delete change reset forgot check verify
  validate generate rotate revoke require show include`);
const ORDINARY_SETTING = oneOf(`region zone location name user username host hostname port db
  database schema table bucket warehouse project org organization workspace id env environment stage
  mode level format type version model dir directory path file folder root home profile locale lang
  language timezone tz timeout limit email domain site namespace branch repo owner agent accept
  dataset cluster index collection catalog queue topic deployment image tag label prefix`);

function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

export function kindOfName(name: string): NameKind | undefined {
  if (name.length > 100 || !NAME_HINT.test(name)) return undefined;
  const words = wordsOf(name);
  while (SUFFIX.test(words.at(-1) ?? "")) words.pop();
  // As in a kubeconfig's `client-key-data`.
  if (words.slice(-2).join(" ") === "key data") words.pop();
  const [last = "", before = ""] = words.reverse();
  const isConstant = before !== "" && name === name.toUpperCase();
  if (SECRET_WORD.test(last)) return "secret";
  if (
    /^(pass (word|phrase|code)|(seed|recovery|backup|secret) (phrase|codes?))$/.test(
      `${before} ${last}`,
    )
  )
    return "secret";
  if (last === "token") {
    if (PUBLIC_TOKEN.test(before)) return undefined;
    return before === "" || TRADED_TOKEN.test(before) ? "ambiguous" : "secret";
  }
  if (last === "key" || last === "keys") {
    if (PUBLIC_KEY.test(before)) return undefined;
    return SECRET_KEY.test(before) || (isConstant && last === "key") ? "secret" : "if-random";
  }
  if (last === "tokens") return SECRET_KEY.test(before) ? "secret" : undefined;
  if (last === "pass" && before === "") return "ambiguous";
  if (last === "pass") return isConstant || SECRET_PASS.test(before) ? "secret" : undefined;
  if (last === "pat") return before === "" ? "if-random" : "secret";
  if (isConstant && /(^|_)(PASSWORD|SECRET|API_KEY|TOKEN)_/.test(name)) {
    return namesOrdinarySetting(name) || ABOUT_SECRET.test(last) ? undefined : "secret";
  }
  if (!AMBIGUOUS_WORD.test(last)) return undefined;
  return before !== "" && /^(pwd?|auth)$/.test(last) ? "secret" : "ambiguous";
}

/** Whether a field of an object such as `access_token: {…}` only tells something about the secret. */
export function describesSecret(field: string): boolean {
  return /^(id|name|type|description)$|(_at|At|_in|In)$/.test(field);
}

export function startsWithVerb(name: string): boolean {
  return VERB.test(wordsOf(name)[0] ?? "");
}

/** As `AWS_REGION` and `DB_NAME` do. */
export function namesOrdinarySetting(name: string): boolean {
  return ORDINARY_SETTING.test(wordsOf(name).at(-1) ?? "") && !/secret|session/i.test(name);
}

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

/** Whether some part of the text looks generated, and not like words with a number after them. */
export function looksRandom(text: string): boolean {
  const isRandom = (run: string): boolean => {
    const parts = run.match(/\d+|[a-z]+/gi)?.length ?? 0;
    const words = wordsOf(run).length;
    return parts > 2 || (run.length >= 12 && words > run.length / 3.5) || run.length >= 16 * words;
  };
  const start = text.slice(0, 1_000);
  return UUID.test(start) || (start.match(/[a-z\d]{8,}/gi) ?? []).some(isRandom);
}

const WORD = String.raw`(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,10}|[A-Za-z]{1,6}|(?=\d*[A-Za-z])\w{1,5}|\d{1,3})`;
/** Up to three words, a ticker, a small number, a path or a contract's address. */
const ORDINARY = new RegExp(
  String.raw`^(?:\$?${WORD}(?:[ ._/-]${WORD}){0,2}|0\.\d+|0x[\da-fA-F]{40}|[~.]{0,2}(?:/[\w.-]{1,24}){2,12}|\.\.?/[\w.-]+)$`,
);
const SENTENCE = /^[A-Z][a-z]* [A-Za-z ,'-]{1,300}[.!?]$/;
/** A placeholder for a value: a reference to one, a type, or a remark that there is none. */
const NO_VALUE =
  /^(?:\$?\{\{? ?[\w.:-]+ ?\}\}?|\$[A-Z_]{4}\w*|<[\w -]+>|[*•.…]*|true|false|null|none|undefined|string|required|optional|missing|invalid|expired|approved|pending|denied|\[?redacted\]?)$/i;
/** The word before the credential in an `Authorization` header. */
export const SCHEME = /^(?:Bearer|Basic|Token|Digest|Bot|ApiKey|OAuth|Key) +/i;

export function isSecretValue(kind: NameKind, value: string): boolean {
  if (value.length < 200 && NO_VALUE.test(value.replace(SCHEME, ""))) return false;
  if (kind === "secret") return true;
  if (kind === "ambiguous")
    return SCHEME.test(value) || !(ORDINARY.test(value) || SENTENCE.test(value));
  return /^[\w+=-]{16,200}$/.test(value) && !UUID.test(value) && looksRandom(value);
}
