export const DESCRIPTION_ID = "description";

/** Puts the cursor after the description of the tool that was just selected. */
export function focusDescription(): void {
  requestAnimationFrame(() => {
    const box = document.querySelector<HTMLTextAreaElement>(`#${DESCRIPTION_ID}`);
    box?.focus();
    box?.setSelectionRange(box.value.length, box.value.length);
  });
}
