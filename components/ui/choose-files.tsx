import { FolderOpen } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button } from "./button";

type Props = { label: string; addFiles: (files: File[]) => unknown };

export function ChooseFiles({ label, addFiles }: Props): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button variant="ghost" className="mr-auto" onClick={() => picker.current?.click()}>
        <FolderOpen /> Choose files…
      </Button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        aria-label={label}
        onChange={({ target }) => {
          addFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}
