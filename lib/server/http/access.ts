import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { LRUCache } from "lru-cache";
import { LIMITS } from "@/lib/domain/limits";
import type { EndedSessions } from "@/lib/store/session-store";

const COOKIE = "whetstone_session";
const SESSION_SECONDS = 30 * 24 * 60 * 60;

type TokenCheck = "right" | "wrong" | "blocked";

export type Access = {
  /** True with a session cookie of ours, and always when no token is set. */
  isSignedIn: (cookies: string | null | undefined) => Promise<boolean>;
  /** Whether there is a token, and so anything to sign out of. */
  needsSignIn: boolean;
  /** Ends the session on every server, so that a copy of its cookie is useless too. Gives a cookie that clears it. */
  signOut: (cookies: string | null | undefined) => Promise<string>;
  /** Counts wrong tokens by address. Past the limit, it refuses every token from that address for a minute. */
  tryToken: (given: string, address: string) => TokenCheck;
  sessionCookie: (secure: boolean) => string;
};

function sameText(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}

export function createAccess(token: string | undefined, ended: EndedSessions): Access {
  const failures = new LRUCache<string, number>({ max: 10_000, ttl: 60_000 });
  // Signed with the token, so every instance accepts it and a new token ends every session.
  const sign = (expiry: number): string =>
    createHmac("sha256", token ?? "")
      .update(`session until ${expiry}`)
      .digest("base64url");

  function sessionIn(cookies: string | null | undefined) {
    const [, time, signature = ""] = cookies?.match(`${COOKIE}=(\\d+)\\.([\\w-]+)`) ?? [];
    const expiry = Number(time);
    const isOurs = expiry > Date.now() && sameText(signature, sign(expiry));
    return isOurs ? { expiry, signature } : undefined;
  }

  return {
    needsSignIn: token !== undefined,

    async isSignedIn(cookies) {
      if (token === undefined) return true;
      const session = sessionIn(cookies);
      return session !== undefined && !(await ended.has(session.signature));
    },

    async signOut(cookies) {
      const session = token !== undefined && sessionIn(cookies);
      if (session) await ended.add(session.signature, session.expiry);
      return `${COOKIE}=; Path=/; Max-Age=0; HttpOnly; SameSite=Lax`;
    },

    tryToken(given, address) {
      const failed = failures.get(address) ?? 0;
      if (failed >= LIMITS.wrongTokensAMinute) return "blocked";
      if (token === undefined || sameText(given.trim(), token)) return "right";
      failures.set(address, failed + 1);
      return "wrong";
    },

    sessionCookie(secure) {
      const expiry = Date.now() + SESSION_SECONDS * 1000;
      const flags = `Path=/; Max-Age=${SESSION_SECONDS}; HttpOnly; SameSite=Lax`;
      return `${COOKIE}=${expiry}.${sign(expiry)}; ${flags}${secure ? "; Secure" : ""}`;
    },
  };
}
