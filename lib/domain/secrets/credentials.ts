import { findSecrets, replaceSecrets } from "./find-secrets";
import {
  isSecretValue,
  kindOfName,
  looksRandom,
  namesOrdinarySetting,
  SCHEME,
  startsWithVerb,
} from "./names";

/**
 * Takes a secret and a hint for its name, and returns its replacement. Each function here
 * gives its input back with every credential in it replaced.
 */
export type Take = (value: string, hint: string) => string;

/** `${SECRET}`, or an HTTP handler's `{argument}`. */
const PLACEHOLDER = /(\$?\{[\w.-]+,?\})/;
const URL_START = /^[a-z][\w+.:-]{1,30}:\/\//i;
const PATH = /^(?:~?\/|\.\.?[/\\]|[A-Z]:\\)[^+=]*$/;
const PORTS = /^[\d.:]+(?:\/\w+)?$/;
/** In `/accounts/0a1b…`, what follows is the id of one of them. */
const COLLECTION = /^(?!(?:web)?hooks$|services$|keys$|tokens$|secrets$)[a-z_-]{3,}s$/i;

const NAMED_THINGS = /^(deployments|models|projects|locations)$/;
/** Secrets as settings, though not as fields of a result. */
const CREDENTIAL_SETTING = /(?:^|[_-])(?:webhook(?:_url)?|dsn|session|licen[cs]e|sig(?:nature)?)$/i;

function outsidePlaceholders(text: string, change: (part: string) => string): string {
  return text
    .split(PLACEHOLDER)
    .map((part, index) => (index % 2 === 1 ? part : change(part)))
    .join("");
}

/** Whatever has the shape of a key, or stands under a secret's name. */
export function inText(text: string, take: Take): string {
  return outsidePlaceholders(text, (part) =>
    replaceSecrets(part, (secret, { name }) => take(secret, name)),
  );
}

function inPath(path: string, take: Take, hasIds: boolean): string {
  return path
    .split("/")
    .map((segment, at, all) => {
      const before = all[at - 1] ?? "";
      if ((hasIds ? COLLECTION : NAMED_THINGS).test(before)) return segment;
      const isToken = (run: string): boolean =>
        (run.length >= 12 && looksRandom(run) && (!hasIds || /[a-z]/i.test(run))) ||
        (!hasIds && run.length >= 12 && /\d{3}/.test(run) && /[a-z]{3}/i.test(run)) ||
        (!hasIds &&
          run.length >= 10 &&
          /(?:^|[_-])(?:tok|token|secret|key)(?:$|[_-])/i.test(run)) ||
        (!hasIds && run.length >= 6 && /^(?:api-?)?(?:key|token|secret)$/i.test(before));
      return outsidePlaceholders(segment, (part) =>
        part.replace(/[\w.~%+-]+/g, (run) => (isToken(run) ? take(run, "path_token") : run)),
      );
    })
    .join("/");
}

/** A password, tokens in the path and secrets in the query. A REST API's path `hasIds` too. */
export function inUrl(url: string, take: Take, { hasIds = false } = {}): string {
  const [, origin = "", path = "", query = ""] =
    inText(url, take).match(/^(.*?:\/\/[^/?#]*)?([^?#]*)(.*)$/s) ?? [];
  return (
    origin.replace(/(?<=\/\/)[\w-]{16,200}(?=@)/, (user) =>
      looksRandom(user) ? take(user, "token") : user,
    ) +
    (/^(http|ws)/i.test(origin) ? inPath(path, take, hasIds) : path) +
    query.replace(/(?<=[?&]([\w.-]{1,100})=)[^&#]+/g, (value, name) => {
      const isArgument = hasIds && kindOfName(name) !== "secret" && !looksRandom(value);
      if (isArgument) return value;
      const isCode =
        !namesOrdinarySetting(name) && /^(?=.*\d)(?=.*[a-z])[\w%.~-]{8,200}$/i.test(value);
      return isCode ? take(value, name) : inSetting(name, value, take);
    })
  );
}

/** One word that looks generated, is long and holds a number, or is written like a password. */
function mayBeKey(value: string): boolean {
  if (/[\s"]/.test(value)) return false;
  const isNumbered = /^[\w-]{14,200}$/.test(value) && /\d{3}/.test(value) && /[a-z]/i.test(value);
  return looksRandom(value) || isNumbered || (/[!#$%^&*]/.test(value) && /\d/.test(value));
}

/** The value of a variable, a header or a flag. It is a secret by its name, or if it looks generated. */
export function inSetting(name: string, text: string, take: Take): string {
  const kind = CREDENTIAL_SETTING.test(name) ? "secret" : kindOfName(name);
  const value = text.replace(SCHEME, "").trim();
  const isUrl = URL_START.test(text);
  if (isUrl && kind !== "secret") return inUrl(text, take);
  const isPath = PATH.test(value) && !(kind && (looksRandom(value) || /^\/[^/.]*$/.test(value)));
  if (isPath || PLACEHOLDER.test(text)) return inText(text, take);
  const isGenerated = !namesOrdinarySetting(name) && mayBeKey(value);
  const isSecret = kind || SCHEME.test(text) ? isSecretValue("secret", value) : isGenerated;
  if (!isSecret) return inText(text, take);
  const at = text.lastIndexOf(value);
  return text.slice(0, at) + take(value, name) + text.slice(at + value.length);
}

/** A command's arguments: `--token x`, `-e NAME=x`, `--header "Name: x"`, `-px` and URLs. */
export function inArguments(args: string[], take: Take): string[] {
  const hasUser = args.some((arg) => /^(-u|--user)/.test(arg));

  function after(flag: string, value: string): string {
    const isHeader = /^(H|headers?)$/.test(flag);
    const [, lead, name, rest = ""] =
      value.match(isHeader ? /^(([\w-]+)[:=] *)(.*)$/s : /^((\w+)=)(.*)$/s) ?? [];
    const isSecretFlag = kindOfName(flag) && !startsWithVerb(flag) && !/^(no|skip)-/.test(flag);
    if (isSecretFlag) return inSetting(flag, value, take);
    if (name && !/^=*$/.test(rest)) return lead + inSetting(name, rest, take);
    if (/^(u|user)$/.test(flag) && !PORTS.test(value)) {
      return value.replace(/(?<=:).+/, (password) => inSetting("password", password, take));
    }
    const isWordAndDigits =
      /^[pakt]$/.test(flag) && /^(?=.*\d)(?=.*[a-z])[^/:.@]{5,200}$/i.test(value);
    if (isWordAndDigits || (flag === "p" && hasUser && !PORTS.test(value)))
      return inSetting("password", value, take);
    // Packages, images and scripts have a slash or a dot in their names.
    const isName =
      !URL_START.test(value) &&
      ((!flag && value.length < 12) || /^@|[/:]|\.[a-z]{1,4}$/.test(value));
    return isName
      ? inText(value, take)
      : inSetting(flag.length > 1 ? flag : "argument", value, take);
  }

  return args.map((arg, at) => {
    const [, lead, flag, value = ""] = arg.match(/^(--?([\w.-]+)=)(.*)$/s) ?? [];
    if (flag) return lead + after(flag, value);
    const isOtherFlag =
      /^-p(ort|ath|roject|rofile|roxy|lugins?|retty|refix|ass(word)?|\d{2,5}(:.*)?|.?)$/;
    if (arg.startsWith("-p") && !isOtherFlag.test(arg)) {
      return `-p${inSetting("password", arg.slice(2), take)}`;
    }
    if (/^--?[a-z][\w-]*$/i.test(arg)) return arg;
    return after(args[at - 1]?.match(/^--?([\w.-]+)$/)?.[1] ?? "", arg);
  });
}

/** Whether a stored value is clearly not a secret, though the user gave it by `${NAME}`. */
export function isOrdinarySetting(name: string, value: string): boolean {
  return namesOrdinarySetting(name) && !looksRandom(value) && findSecrets(value).length === 0;
}
