"use client";

import clsx from "clsx";
import {
  ChevronDown,
  Columns2,
  Copy,
  FileDiff,
  GitBranch,
  Pencil,
  Plus,
  SlidersHorizontal,
  Trash2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { sendCommand } from "@/components/keyboard/send-command";
import { hasEditedSystem } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "@/components/ui/menu";
import { NameDialog } from "@/components/ui/name-dialog";
import type { Edit, Variant } from "@/lib/domain/edit";
import { activeVariant } from "@/lib/domain/new-project";
import { freeName } from "@/lib/utils/free-name";
import { plural } from "@/lib/utils/phrases";
import type { OpenDialog } from "./dialogs";

export function VariantMenu({ open }: { open: OpenDialog }): ReactNode {
  const variants = useProject(({ project }) => project.variants);
  const active = useProject(({ project }) => activeVariant(project));
  const hasNewSystem = useProject(({ project }) => hasEditedSystem(project));
  const { update } = useProjectActions();
  const [renaming, setRenaming] = useState(false);
  const others = variants.filter((variant) => variant !== active);
  const count = plural(active.edits.length, "edit");

  function change(variants: Variant[], activeVariantId: string, label: string): void {
    update((project) => ({ ...project, variants, activeVariantId }), { label });
  }

  function add(stem: string, edits: Edit[]): void {
    const taken = new Set(variants.map(({ name }) => name));
    const name = freeName(taken, (attempt) => `${stem} ${attempt + 1}`);
    // Ids are never reused, so that a reference to a deleted variant cannot point to a new one.
    const id = `variant-${Date.now().toString(36)}`;
    change([...variants, { id, name, edits }], id, `adding ${name}`);
  }

  return (
    <>
      <Menu
        label="Variants"
        align="end"
        trigger={
          <Button
            variant="ghost"
            size="sm"
            aria-label={`Variant: ${active.name}, ${count}`}
            className="min-w-0 shrink!"
          >
            <GitBranch />
            <span className={clsx("truncate", active.edits.length > 0 && "@max-md:hidden")}>
              {active.name}
            </span>
            {active.edits.length > 0 && <Badge tone="accent">{count}</Badge>}
            <ChevronDown />
          </Button>
        }
      >
        <MenuLabel>A variant is a set of edits over your source</MenuLabel>
        {variants.map(({ id, name, edits }) => (
          <MenuItem
            key={id}
            checked={id === active.id}
            hint={plural(edits.length, "edit")}
            onSelect={() => change(variants, id, `the switch to ${name}`)}
          >
            {name}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem icon={<SlidersHorizontal />} onSelect={() => open("agent-edits")}>
          Prompt, order and settings…
        </MenuItem>
        <MenuItem
          icon={<FileDiff />}
          disabled={active.edits.length === 0 && !hasNewSystem}
          onSelect={() => open("apply")}
        >
          Apply to source…
        </MenuItem>
        <MenuItem icon={<Columns2 />} onSelect={() => sendCommand("ask-two")}>
          Ask two variants or models…
        </MenuItem>
        <MenuItem icon={<GitBranch />} onSelect={() => open("take-edits")}>
          Take edits from a project…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={<Plus />} onSelect={() => add("Variant", [])}>
          New variant
        </MenuItem>
        <MenuItem icon={<Copy />} onSelect={() => add(active.name, active.edits)}>
          Duplicate
        </MenuItem>
        <MenuItem icon={<Pencil />} onSelect={() => setRenaming(true)}>
          Rename…
        </MenuItem>
        <MenuItem
          icon={<Trash2 />}
          disabled={others.length === 0}
          onSelect={() => others[0] && change(others, others[0].id, `deleting ${active.name}`)}
        >
          Delete
        </MenuItem>
      </Menu>
      {renaming && (
        <NameDialog
          title="Rename variant"
          action="Rename"
          initial={active.name}
          taken={others.map(({ name }) => name)}
          onClose={() => setRenaming(false)}
          onSubmit={(name) =>
            change(
              variants.map((each) => (each === active ? { ...each, name } : each)),
              active.id,
              `renaming ${active.name}`,
            )
          }
        />
      )}
    </>
  );
}
