/** Makes the whole page a drop target. It captures, so the editor never pastes a dropped file. */
export function acceptDrops(onFile: (file: File) => void): void {
  const listen = (type: "dragover" | "dragleave" | "drop") => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      const [file] = event.dataTransfer.files;
      if (type === "drop" && file) onFile(file);
    };
    addEventListener(type, handle, { capture: true });
  };
  listen("dragover");
  listen("dragleave");
  listen("drop");
}
