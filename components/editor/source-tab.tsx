"use client";

import { type ReactNode, useMemo, useState } from "react";
import { withFile } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { InlineCode } from "@/components/ui/inline-code";
import type { Place } from "@/lib/domain/source";
import { CodeEditor, type Mark } from "./code-editor";
import { FileBar } from "./file-bar";
import { placeLabel } from "./place-label";
import { SeverityIcon } from "./severity";

const LISTED_PROBLEMS = 100;

function ProblemList(): ReactNode {
  const problems = useProject(({ analysis }) => analysis.problems);
  const { reveal } = useProjectActions();
  if (problems.length === 0) return null;
  return (
    <ul
      aria-label="Problems"
      className="max-h-36 shrink-0 overflow-auto border-t bg-canvas py-1 text-xs"
    >
      {problems.slice(0, LISTED_PROBLEMS).map(({ severity, message, place, tool }) => (
        <li key={`${place.sourceId} ${placeLabel(place)} ${tool} ${message}`}>
          <button
            type="button"
            className="flex w-full gap-2 px-3 py-1 text-left hover:bg-hover"
            onClick={() => reveal(place)}
          >
            <SeverityIcon severity={severity} className="mt-0.5" />
            <span className="wrap-anywhere grow">
              <InlineCode text={message} />
            </span>
            <span className="shrink-0 font-mono text-faint">{placeLabel(place)}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** It opens at `start`, the selected tool, and then follows what is revealed. */
export default function SourceTab({ start }: { start?: Place }): ReactNode {
  const sources = useProject(({ project }) => project.sources);
  const problems = useProject(({ analysis }) => analysis.problems);
  const findings = useProject(({ analysis }) => analysis.findings);
  const analyzing = useProject((state) => state.analyzing);

  const { update } = useProjectActions();
  const [opening] = useState(start);
  const place = useProject((state) => state.revealed) ?? opening;

  const source = sources.find(({ id }) => id === place?.sourceId) ?? sources[0];
  const file = source?.files.find(({ path }) => path === place?.file) ?? source?.files[0];
  const sourceId = source?.id;
  const path = file?.path;

  const marks = useMemo(() => {
    const found = findings.flatMap((finding) =>
      finding.places.map((place): Mark => ({ ...finding, place })),
    );
    return [...problems, ...found].filter(
      ({ place }) => place.sourceId === sourceId && place.file === path && place.line,
    );
  }, [problems, findings, sourceId, path]);

  if (!source || !file) return null;
  return (
    <>
      <FileBar source={source} file={file} />
      <CodeEditor
        key={`${source.id}/${file.path}`}
        id={`${source.id}/${file.path}`}
        path={file.path}
        text={file.text}
        marks={analyzing ? undefined : marks}
        jumpTo={place?.file === file.path ? place : undefined}
        onChange={(text) =>
          update((project) => withFile(project, source.id, file.path, { text }), {
            label: `typing in ${file.path}`,
            typing: true,
          })
        }
      />
      <ProblemList />
    </>
  );
}
