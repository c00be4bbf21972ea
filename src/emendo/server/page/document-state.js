// The editor state that describes the document, and is undone together with its text.

import { Annotation, ChangeSet, EditorState, StateEffect, StateField, invertedEffects } from "./codemirror.js";

/**
 * `file` is the opened file's name and base64 content. `trackedChanges` are the suggestions that
 * were accepted in a Word file, with offsets into that file's original text.
 */
export const DEFAULT_METADATA = { syntax: "plain", file: null, trackedChanges: [] };

export const setMetadata = StateEffect.define();

/** Marks a transaction that the page's commands made, as opposed to text input. */
export const commandAnnotation = Annotation.define();

export const metadataField = StateField.define({
  create: () => DEFAULT_METADATA,
  update: (metadata, transaction) =>
    transaction.effects.findLast((effect) => effect.is(setMetadata))?.value ?? metadata,
});

export const isWordDocument = (state) => state.field(metadataField).syntax === "word";

export const isTextInput = (transaction) =>
  transaction.docChanged &&
  !transaction.annotation(commandAnnotation) &&
  !transaction.isUserEvent("undo") &&
  !transaction.isUserEvent("redo");

/** Returns the changes from the text that the server checks to the text in the editor. */
export function getTrackedChangeSet(state) {
  const changes = state
    .field(metadataField)
    .trackedChanges.map((change) => ({ from: change.start_utf16, to: change.end_utf16, insert: change.text }));
  const lengthDelta = changes.reduce((sum, { from, to, insert }) => sum + insert.length - (to - from), 0);
  return ChangeSet.of(changes, state.doc.length - lengthDelta);
}

// Input that replaces a file's whole text starts a new document, which must not inherit its syntax.
function detachReplacedFile(transaction) {
  const { startState, changes } = transaction;
  if (!startState.field(metadataField).file || !isTextInput(transaction)) return null;
  let deletedLength = 0;
  changes.iterChangedRanges((from, to) => (deletedLength += to - from));
  return deletedLength === startState.doc.length ? { effects: setMetadata.of(DEFAULT_METADATA) } : null;
}

function invertMetadataChange(transaction) {
  const hasChanged = transaction.effects.some((effect) => effect.is(setMetadata));
  return hasChanged ? [setMetadata.of(transaction.startState.field(metadataField))] : [];
}

export const createDocumentState = (metadata = DEFAULT_METADATA) => [
  metadataField.init(() => metadata),
  EditorState.transactionExtender.of(detachReplacedFile),
  invertedEffects.of(invertMetadataChange),
];
