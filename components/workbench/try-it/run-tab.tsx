import type { ReactNode } from "react";
import { HandlerForm } from "@/components/connect/handler-form";
import { ToolSettingsForm } from "@/components/guards/tool-settings-form";
import { Callout } from "@/components/ui/callout";
import type { ToolSpec } from "@/lib/domain/tool";
import { TryIt } from "./try-it";

export default function RunTab({
  tool,
  disabled,
}: {
  tool: ToolSpec;
  disabled: boolean;
}): ReactNode {
  return (
    <>
      {disabled ? (
        <Callout>This tool is disabled. Enable it under Describe to run it.</Callout>
      ) : (
        <TryIt tool={tool} />
      )}
      <hr className="my-5" />
      {!tool.merged && (
        <>
          <HandlerForm tool={tool} />
          <hr className="my-5" />
        </>
      )}
      <ToolSettingsForm tool={tool} />
    </>
  );
}
