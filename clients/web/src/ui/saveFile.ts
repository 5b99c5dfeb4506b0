/** Hands an export to the browser as a download. */
export function saveFile(file: { text: string; mediaType: string; fileName: string }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([file.text], { type: file.mediaType }));
  link.download = file.fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
