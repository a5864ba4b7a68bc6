import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { InputError } from "@/lib/utils/errors";

/** Whether a request may go to `address`, which `hostname` resolved to. */
export type AddressCheck = (target: { hostname: string; port: number; address: string }) => boolean;

const GLOBAL_V6 = ipaddr.parseCIDR("2000::/3");

/** True for all but public unicast addresses. IPv4-mapped IPv6 addresses are judged as IPv4. */
export function isPrivate(address: string): boolean {
  if (!ipaddr.isValid(address)) return true;
  const parsed = ipaddr.process(address);
  return parsed.range() !== "unicast" || (parsed.kind() === "ipv6" && !parsed.match(GLOBAL_V6));
}

function inRange(address: string, range: string): boolean {
  const [parsed, [base, bits]] = [ipaddr.process(address), ipaddr.parseCIDR(range)];
  return parsed.kind() === base.kind() && parsed.match(base, bits);
}

const bare = (hostname: string): string => hostname.replace(/^\[|\]$/g, "");

const portOf = (url: URL): number => Number(url.port) || (url.protocol === "https:" ? 443 : 80);

const refusal = (): Error =>
  Object.assign(
    new Error(
      "A team's server does not contact private addresses. Its operator can list this one in WHETSTONE_PRIVATE_HOSTS.",
    ),
    { code: "FORBIDDEN" },
  );

function checkFor(entry: string): AddressCheck {
  if (ipaddr.isValidCIDR(entry)) return ({ address }) => inRange(address, entry);
  const [, given = "", port] =
    (isIP(entry) === 6 ? `[${entry}]` : entry).match(/^(\[.+\]|[\w.-]+)(?::(\d+))?$/) ?? [];
  if (!URL.canParse(`http://${given}`)) {
    throw new InputError(
      `WHETSTONE_PRIVATE_HOSTS has "${entry}". List names or addresses, with or without a port, or ranges such as 10.0.0.0/8.`,
    );
  }
  const name = bare(new URL(`http://${given}`).hostname);
  return (target) =>
    (port === undefined || Number(port) === target.port) &&
    (isIP(name) ? ipaddr.process(target.address).toString() : target.hostname) === name;
}

/** Allows public addresses, and the private ones that the operator listed. */
export function createAddressCheck(listed: string): AddressCheck {
  const checks = listed
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(checkFor);
  return (target) => !isPrivate(target.address) || checks.some((check) => check(target));
}

/**
 * A DNS lookup that returns only allowed addresses. The socket uses the address that was checked,
 * which prevents DNS rebinding. A URL with an IP address is never looked up, so it throws here.
 */
export function guardedLookup(url: URL, allows: AddressCheck): LookupFunction {
  const hostname = bare(url.hostname);
  const port = portOf(url);
  const passes = ({ address }: { address: string }): boolean => allows({ hostname, port, address });
  if (isIP(hostname) && !passes({ address: hostname })) throw refusal();

  return (name, options, done) =>
    lookup(name, { ...options, all: true }, (error, found) => {
      const allowed = error ? [] : found.filter(passes);
      if (!allowed[0]) done(error ?? refusal(), "");
      else if (options.all) done(null, allowed);
      else done(null, allowed[0].address, allowed[0].family);
    });
}

/**
 * A proxy looks the name up itself, so it is checked here first. A name that only the proxy can
 * resolve may be an internal one, and must be listed.
 */
export function checkBeforeProxy(url: URL, allows: AddressCheck): Promise<void> {
  const hostname = bare(url.hostname);
  return new Promise((resolve, reject) => {
    lookup(hostname, { all: true }, (error, found) => {
      const addresses = error ? ["0.0.0.0"] : found.map(({ address }) => address);
      const port = portOf(url);
      if (addresses.every((address) => allows({ hostname, port, address }))) resolve();
      else reject(refusal());
    });
  });
}
