import type { Project } from "./project";

/** Gives nothing unless the URL spells out its origin, so no argument or secret can change the host. */
export function originIn(url: string): string | undefined {
  const start = url.trim().match(/^https?:\/\/[^/\\?#{}@$]+(?=[/?#]|$)/i)?.[0];
  return start && URL.canParse(start) ? new URL(start).origin : undefined;
}

/** Takes `user:password@` out of a URL. The password may itself hold an @. */
export function splitLogin(text: string): { url: string; login?: string } {
  const [, scheme, login, rest] = text.trim().match(/^(https?:\/\/)([^/\\?#]*)@(.*)$/is) ?? [];
  return login ? { url: `${scheme}${rest}`, login } : { url: text };
}

/** The origin of a host as someone types it, where a bare name means https. */
export function typedOrigin(text: string): string | undefined {
  return text.includes("*")
    ? undefined
    : originIn(text.includes("://") ? text : `https://${text.trim()}`);
}

export function allowedHosts({ hosts }: Pick<Project, "hosts">): string[] {
  return hosts.filter(({ on }) => on).map(({ origin }) => origin);
}

export function withHost(project: Project, origin: string, on: boolean): Project {
  const hosts = new Map(project.hosts.map((host) => [host.origin, host]));
  return { ...project, hosts: [...hosts.set(origin, { origin, on }).values()] };
}
