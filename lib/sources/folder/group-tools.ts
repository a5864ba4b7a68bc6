// The second half of finding tools: which agent or server offers which definitions. No code runs.

import type * as t from "@babel/types";
import type { LinkedFile, SearchedFolder } from "@/lib/domain/folder-search";
import { CODE_FILE } from "@/lib/domain/imports";
import type { ToolGroup } from "@/lib/domain/source";
import { factoriesAmong, findFactoryCalls } from "@/lib/sandbox/program/assume-defaults";
import { type DefinitionSite, siteLabels } from "@/lib/sandbox/program/find-sites";
import { isCall, textOf } from "@/lib/sandbox/program/syntax";
import { groupBy, memoized, withoutUndefined } from "@/lib/utils/collections";
import { findOffers, type Offer } from "./find-offers";
import { baseNameOf, folderHolding, joinPaths, parentOf, pathFrom } from "./folder";
import { createModuleGraph, type Located, type ModuleGraph, type ParsedFile } from "./module-graph";
import { nameGroups } from "./name-groups";
import { type Reached, reachTools } from "./reach-tools";
import { type PlacedSource, sourceOf } from "./read-modules";
import { mayHaveTools, type SearchProgress } from "./search-folder";
import { type UnreadTool, unreadTools } from "./unread-tools";
import { type StaticText, staticText } from "./value-of";

type FoundGroup = PlacedSource & { source: { group: ToolGroup } };
export type FoundGroups = { groups: FoundGroup[]; warnings: string[] };

type Draft = Pick<Reached, "sites" | "paths"> &
  Partial<Pick<Reached, "calls">> & {
    kind: ToolGroup["kind"];
    /** The file that has the agent or server, or else the first tool. */
    file: LinkedFile;
    /** Files that define its tools by calling a helper. */
    callers?: string[];
    name?: string;
    hasOwnName?: boolean;
    system?: StaticText;
    unread: UnreadTool[];
  };

const packageFolderOf = (file: LinkedFile): string | undefined => file.package?.folder;

function draftsOfOffers(files: ParsedFile[], graph: ModuleGraph): Draft[] {
  const offersIn = memoized((file: ParsedFile) => findOffers(file, graph));
  const nodesIn = memoized((file: ParsedFile) => new Set(offersIn(file).map(({ node }) => node)));
  function draftOf(offer: Offer): Draft {
    const reach = (roots: Located[]): Reached =>
      reachTools(roots, graph, ({ file, node }) => node !== offer.node && nodesIn(file).has(node));
    const reached = reach(offer.roots);
    const system = offer.system && staticText(offer.system, graph);
    const name = offer.name && staticText(offer.name, graph);
    return {
      ...reached,
      kind: offer.kind,
      file: offer.file,
      name: name?.isExact ? name.text : offer.label,
      hasOwnName: name?.isExact,
      system,
      unread: unreadTools(offer, graph, (at) => reach([at]).sites.size > 0),
    };
  }
  return files.flatMap(offersIn).map(draftOf);
}

/** As `server.tool(...)` does, wherever that server comes from. */
function isRegistered({ node }: DefinitionSite): boolean {
  return isCall(node) && node.callee.type === "MemberExpression";
}

/** The server that a definition belongs to although no name leads there: the nearest in its package. */
function serverFor(
  site: DefinitionSite,
  file: ParsedFile,
  servers: Draft[],
  empty: Set<Draft>,
): Draft | undefined {
  const closeness = (server: Draft): number =>
    folderHolding([server.file.path], parentOf(file.path)).length;
  return servers
    .filter((server) => packageFolderOf(server.file) === packageFolderOf(file))
    .filter((server) => isRegistered(site) || empty.has(server))
    .sort((a, b) => closeness(b) - closeness(a))[0];
}

/** Gives each definition that no offer reaches to a server, or else to a group of its package. */
function draftsOfTheRest(files: ParsedFile[], offered: Draft[]): Draft[] {
  const claimed = new Set(offered.flatMap(({ sites }) => [...sites.keys()]));
  const servers = offered.filter(({ kind }) => kind === "server");
  const empty = new Set(
    servers.filter(({ sites }) => ![...sites.keys()].some(({ description }) => description)),
  );
  const rest: [DefinitionSite, ParsedFile][] = [];
  for (const file of files) {
    for (const site of file.sites.filter((one) => one.kind !== "schema" && !claimed.has(one))) {
      const server = serverFor(site, file, servers, empty);
      if (server) Object.assign(server, { calls: undefined }).sites.set(site, file);
      else rest.push([site, file]);
    }
  }
  return [...groupBy(rest, ([, file]) => packageFolderOf(file)).values()].flatMap((sites) => {
    const file = sites[0]?.[1];
    return file ? { kind: "other", file, sites: new Map(sites), paths: new Set(), unread: [] } : [];
  });
}

/**
 * A server often refers to a second definition of a tool, for its handler alone. It offers the one
 * that it registers, or else the one in the file that has most of its tools.
 */
function dropShadowedDefinitions({ sites }: Draft): void {
  const byFile = groupBy([...sites.values()], (file) => file);
  const rankOf = ([site, file]: [DefinitionSite, ParsedFile]): number =>
    isRegistered(site) ? Infinity : (byFile.get(file)?.length ?? 0);
  const byName = groupBy([...sites], ([site]) => (site.name && textOf(site.name)) ?? site);
  for (const alike of byName.values()) {
    const best = Math.max(...alike.map(rankOf));
    for (const entry of alike) if (rankOf(entry) < best) sites.delete(entry[0]);
  }
}

/** A helper that registers tools is called from files that its server never imports. */
function addCallersOfHelpers(server: Draft, files: ParsedFile[]): void {
  const helpers = [...server.sites].filter(
    ([site]) => isRegistered(site) && passesOn(site) && factoriesAmong([site]).size > 0,
  );
  const paths = new Set(helpers.map(([, { path }]) => path));
  const callers = files.filter(
    (file) =>
      packageFolderOf(file) === packageFolderOf(server.file) &&
      !server.paths.has(file.path) &&
      file.links.imports.some(({ from }) => paths.has(from)) &&
      /\bdescription\b/.test(file.code),
  );
  if (callers.length > 0)
    Object.assign(server, { callers: callers.map(({ path }) => path), calls: undefined });
}

/** A list of tools as data counts only in a package whose code defines none, since code often generates one. */
function draftsOfDocuments(documents: LinkedFile[], drafts: Draft[]): Draft[] {
  const folders = drafts
    .filter(({ sites }) => sites.size > 0)
    .map(({ file }) => packageFolderOf(file));
  return documents
    .filter((file) => !folders.includes(packageFolderOf(file)))
    .map((file) => ({
      kind: "other",
      file,
      name: baseNameOf(file.path),
      sites: new Map(),
      paths: new Set(),
      unread: [],
    }));
}

/** Such as `server.registerTool(name, config, handler)`, in a loop over definitions that are elsewhere. */
function passesOn({ name, description }: DefinitionSite): boolean {
  const isWritten = (node?: t.Node): boolean =>
    !!node && !/^(Identifier|MemberExpression)$/.test(node.type);
  return !isWritten(name) && !isWritten(description);
}

/** Joins those that offer the same tools with the same prompt, as a server for each transport does. */
function withoutRepeats(drafts: Draft[]): Draft[] {
  const numbers = new Map(
    drafts.flatMap(({ sites }) => [...sites.keys()]).map((site, at) => [site, at]),
  );
  function keyOf({ kind, file, sites, system, unread }: Draft): string {
    const written = [...sites.keys()].filter((site) => !passesOn(site));
    const own = (written.length > 0 ? written : [...sites.keys()]).map((site) => numbers.get(site));
    return [
      kind,
      own.length > 0 ? own.sort() : file.path,
      kind === "agent" && system?.text,
      unread.map(({ name }) => name),
    ].join("\n");
  }
  return [...groupBy(drafts, keyOf).values()].flatMap((alike) => {
    const chosen = alike.find(({ hasOwnName }) => hasOwnName) ?? alike[0];
    const sites = alike
      .flatMap((one) => [...one.sites])
      .filter(([, file]) => chosen?.paths.has(file.path));
    return chosen ? { ...chosen, sites: new Map([...chosen.sites, ...sites]) } : [];
  });
}

/** An empty server is kept for the note that it gets, unless its package has a working one. */
function isWorthLoading({ kind, file, sites, unread }: Draft, all: Draft[]): boolean {
  if (sites.size > 0 || unread.some(({ from }) => from)) return true;
  const isBeside = (other: Draft): boolean =>
    other.kind === "server" &&
    other.sites.size > 0 &&
    packageFolderOf(other.file) === packageFolderOf(file);
  return kind === "server" && !all.some(isBeside);
}

/** By file, the labels of the definitions and factory calls that the group does not reach. */
function omittedBy(draft: Draft, files: LinkedFile[], graph: ModuleGraph): [string, string[]][] {
  const factories = [...factoriesAmong([...draft.sites.keys()])];
  const parsed = files
    .filter(({ text }) => mayHaveTools(text) || factories.some((name) => text.includes(name)))
    .flatMap(({ path }) => graph.fileAt(path) ?? []);
  const calls = findFactoryCalls(parsed);
  // Without an offer, nothing says which calls count.
  const isOffered = (site: DefinitionSite): boolean =>
    site.kind === "factory"
      ? draft.calls?.has(site.node) !== false
      : site.kind === "schema" || draft.sites.has(site);
  return parsed.flatMap(({ path, sites }, at) => {
    const all = [...sites, ...(calls[at] ?? [])];
    const labels = siteLabels(all).filter((_, index) => !isOffered(all[index] as DefinitionSite));
    return labels.length > 0 ? [[path, labels]] : [];
  });
}

function groupOf(
  draft: Draft,
  name: string,
  searched: SearchedFolder,
  graph: ModuleGraph,
  byPath: Map<string, LinkedFile>,
): FoundGroup {
  const defining = [
    ...new Set([...[...draft.sites.values()].map(({ path }) => path), ...(draft.callers ?? [])]),
  ];
  // Handlers need all that their files import. Of the agent's own imports, only those on the way to its tools are needed.
  const needed = new Set(defining);
  for (const path of needed)
    for (const next of Object.values(byPath.get(path)?.imports ?? {})) needed.add(next);
  const onTheWay = new Set([draft.file.path, ...defining, ...draft.paths]);
  const paths = new Set([...onTheWay, ...needed]);
  const files = [...paths].flatMap((path) => byPath.get(path) ?? []);
  const { root, source } = sourceOf(files, searched.start);
  const omitted = omittedBy(draft, files, graph).map(
    ([path, labels]) => [pathFrom(root, path), labels] as const,
  );
  const group = withoutUndefined<ToolGroup>({
    name,
    kind: draft.kind,
    entries: [...new Set([draft.file.path, ...defining])].map((path) => pathFrom(root, path)),
    // Where no offer led to a tool, nothing says what its definition needs.
    forHandlers:
      draft.calls &&
      [...needed].filter((path) => !onTheWay.has(path)).map((path) => pathFrom(root, path)),
    system: draft.system?.text,
    isSystemPartial: draft.system && !draft.system.isExact ? true : undefined,
    omitted: Object.fromEntries(omitted),
    unread: draft.unread.map((tool) =>
      withoutUndefined({ ...tool, file: pathFrom(root, tool.file) }),
    ),
  });
  return { root, source: { ...source, group } };
}

/** Each group is a source of its own. Whether it has a tool that loads is known only once it is compiled. */
export function groupTools(searched: SearchedFolder, onProgress?: SearchProgress): FoundGroups {
  const graph = createModuleGraph(searched.files);
  const byPath = new Map(searched.files.map((file) => [file.path, file]));
  const code = searched.candidates.flatMap((path, at, { length }) => {
    onProgress?.(at + 1, length);
    return (CODE_FILE.test(path) && graph.fileAt(path)) || [];
  });
  const offered = draftsOfOffers(code, graph);
  const rest = draftsOfTheRest(code, offered);
  for (const server of offered.filter(({ kind }) => kind === "server")) {
    dropShadowedDefinitions(server);
    addCallersOfHelpers(server, code);
  }
  const documents = searched.candidates.flatMap(
    (path) => (!CODE_FILE.test(path) && byPath.get(path)) || [],
  );
  const drafts = [
    ...withoutRepeats(offered.filter((draft) => isWorthLoading(draft, offered))),
    ...rest,
    ...draftsOfDocuments(documents, [...offered, ...rest]),
  ];
  const names = nameGroups(drafts, searched.start);
  const groups = drafts.map((draft, at) =>
    groupOf(draft, names[at] ?? "", searched, graph, byPath),
  );
  const held = new Set(
    groups.flatMap(({ root, source }) => source.files.map(({ path }) => joinPaths(root, path))),
  );
  const unparsed = code
    .filter(({ path }) => !held.has(path))
    .flatMap(({ path, syntaxErrors: [error] }) =>
      error
        ? `${pathFrom(searched.start, path)}:${error.line}: ${error.message} A tool there would be missed.`
        : [],
    );
  return { groups, warnings: [...searched.warnings, ...unparsed] };
}
