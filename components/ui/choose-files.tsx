import { FolderOpen, FolderSearch } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef } from "react";
import { Button } from "./button";

type Props = { label: string; addFiles: (files: File[]) => unknown };

export function ChooseFiles({ label, addFiles }: Props): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button variant="ghost" className="mr-auto" onClick={() => picker.current?.click()}>
        <FolderOpen /> Choose files…
      </Button>
      <FileInput ref={picker} multiple aria-label={label} onFiles={addFiles} />
    </>
  );
}

type InputProps = ComponentProps<"input"> & { onFiles: (files: File[]) => unknown };

/** Hidden, for a button or a menu item to click. The same file can be chosen twice in a row. */
function FileInput({ onFiles, ...props }: InputProps): ReactNode {
  const take: InputProps["onChange"] = ({ target }) => {
    onFiles([...(target.files ?? [])]);
    target.value = "";
  };
  return <input type="file" hidden onChange={take} {...props} />;
}

export function ChooseFolder({ onFiles }: Pick<InputProps, "onFiles">): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  // React's types lack this attribute, which every browser has.
  const takesFolder = { webkitdirectory: "" };
  return (
    <>
      <Button variant="ghost" onClick={() => picker.current?.click()}>
        <FolderSearch /> Choose a folder…
      </Button>
      <FileInput ref={picker} {...takesFolder} aria-label="Folder to search" onFiles={onFiles} />
    </>
  );
}
