"use client";

import { ChevronDown, TriangleAlert } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { useCommandTarget } from "@/components/keyboard/use-command";
import { useProject } from "@/components/project/store";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";
import { localName } from "@/lib/models/local/catalogue";
import { modelLabel } from "@/lib/models/providers";

const ProjectModel = lazy(() => import("./project-model"));

export function ModelPicker(): ReactNode {
  const model = useProject((state) => state.project.model);
  const trigger = useCommandTarget("model");
  const isHeld = useProject(({ project }) => project.heldModel !== undefined);
  const label = `Model: ${modelLabel(model)}${isHeld ? ". The model that this project came with is off" : ""}`;
  return (
    <Popover
      label="Model"
      className="w-96 p-3"
      trigger={
        <Button
          ref={trigger}
          variant="ghost"
          aria-label={label}
          title={label}
          className="min-w-0 shrink!"
        >
          {model.provider === "builtin" ? (
            <>
              <span className="truncate text-ink">Matcher</span>
              <Badge>no LLM</Badge>
            </>
          ) : (
            <span
              className={model.id ? "truncate font-mono text-ink text-xs" : "truncate text-wait"}
            >
              {(model.provider === "local" ? localName(model.id) : model.id) || "Choose a model"}
            </span>
          )}
          {isHeld && <TriangleAlert className="text-wait" />}
          <ChevronDown />
        </Button>
      }
    >
      <ProjectModel />
    </Popover>
  );
}
