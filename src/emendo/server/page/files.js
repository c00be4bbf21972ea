// Opening and saving files.

import { requestOpen, requestSave } from "./api.js";
import { replaceDocument } from "./commands.js";
import { isWordDocument, metadataField } from "./document-state.js";
import { showMessage } from "./status.js";

const FILE_EXTENSIONS = {
  plain: "txt",
  markdown: "md",
  latex: "tex",
  html: "html",
  rst: "rst",
  mdx: "mdx",
  asciidoc: "adoc",
  typst: "typ",
  notebook: "ipynb",
  python: "py",
};
const OBJECT_URL_LIFETIME_MS = 60_000;

function readBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function downloadFile(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), OBJECT_URL_LIFETIME_MS);
}

export async function openFile(view, file) {
  try {
    const content = await readBase64(file);
    const { text, syntax } = await requestOpen({ name: file.name, file: content });
    // CodeMirror collapses CRLF, which would shift a Word file's offsets.
    const editorText = syntax === "word" ? text.replaceAll("\r", " ") : text;
    replaceDocument(view, editorText, { syntax, file: { name: file.name, content } });
  } catch (error) {
    showMessage(`Can’t open the file: ${error.message}.`, { isError: true });
  }
}

/** Downloads the corrected file. If the server can't produce it, downloads the text as UTF-8. */
export async function saveFile({ state }) {
  const { syntax, file, trackedChanges } = state.field(metadataField);
  const text = state.doc.toString();
  if (!file) return downloadFile(`text.${FILE_EXTENSIONS[syntax]}`, text);
  const name = file.name.replace(/(\.[^.]*)?$/, "-corrected$1");
  try {
    downloadFile(name, await requestSave({ name: file.name, file: file.content, text, changes: trackedChanges }));
  } catch (error) {
    const fallbackName = isWordDocument(state) ? name.replace(/[^.]*$/, FILE_EXTENSIONS.plain) : name;
    downloadFile(fallbackName, text);
    showMessage(`Saved only the text, in UTF-8, as ${fallbackName}: ${error.message}.`, { isError: true });
  }
}
