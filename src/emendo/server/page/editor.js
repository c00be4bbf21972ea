// The CodeMirror editor: its history, key bindings and attributes.

import {
  EditorState,
  EditorView,
  history,
  insertNewline,
  isolateHistory,
  keymap,
  placeholder,
  redo,
  runScopeHandlers,
  standardKeymap,
  undo,
} from "./codemirror.js";
import { acceptOpenSuggestion, closePopup, openAdjacentSuggestion } from "./commands.js";
import { createDocumentState, isTextInput, isWordDocument, metadataField } from "./document-state.js";
import { getElement } from "./dom.js";
import { popupExtension } from "./popup.js";
import { showMessage } from "./status.js";
import { createSuggestionState, suggestionField } from "./suggestion-state.js";

const MIN_HISTORY_DEPTH = 2000;

// These also apply while the focus is outside the editor.
const PAGE_BINDINGS = [
  { key: "F8", run: (view) => openAdjacentSuggestion(view, { isBackward: false }) },
  { key: "Shift-F8", run: (view) => openAdjacentSuggestion(view, { isBackward: true }) },
  { key: "Escape", run: closePopupAndFocus },
  { key: "Mod-z", run: undo, preventDefault: true },
  { key: "Mod-Shift-z", run: redo, preventDefault: true },
  { key: "Mod-y", run: redo, preventDefault: true },
].map((binding) => ({ ...binding, scope: "editor page" }));

const EDITOR_BINDINGS = [
  { key: "Enter", run: acceptOpenSuggestion },
  { key: "Enter", run: insertNewline, shift: insertNewline },
];

function closePopupAndFocus(view) {
  const wasOpen = closePopup(view);
  if (wasOpen) view.focus();
  return wasOpen;
}

// White space starts a new history event, so that undo removes one typed word at a time.
function shouldJoinHistoryEvent(transaction, isAdjacent) {
  let hasWhiteSpace = false;
  transaction.changes.iterChanges((fromA, toA, fromB, toB, text) => (hasWhiteSpace ||= /\s/.test(text.toString())));
  return isAdjacent && !hasWhiteSpace;
}

// Otherwise typing that follows a paste at once would be undone together with it.
function isolateClipboardInput(transaction) {
  const isClipboardInput = ["input.paste", "input.drop", "delete.cut"].some((type) => transaction.isUserEvent(type));
  return isClipboardInput ? { annotations: isolateHistory.of("full") } : null;
}

// `EditorState.readOnly` would also disable undo and redo.
function rejectInputInWordDocument(transaction) {
  if (!isWordDocument(transaction.startState) || !isTextInput(transaction)) return transaction;
  showMessage("You can’t type in a Word file here. Accept suggestions, or choose New.");
  return [];
}

function getContentAttributes(state) {
  const wordAttributes = isWordDocument(state) ? { "aria-readonly": "true", inputmode: "none" } : {};
  return { "aria-label": "Text to check", "aria-describedby": "shortcuts", tabindex: "0", ...wordAttributes };
}

/** Returns the JSON value from which `createEditor` restores the document. */
export const serializeDocument = (state) => ({
  text: state.doc.toString(),
  cursor: state.selection.main.head,
  metadata: state.field(metadataField),
  dismissals: state.field(suggestionField).dismissals,
});

export function createEditor({ text = "", cursor = 0, metadata, dismissals }, onUpdate) {
  const view = new EditorView({
    parent: getElement("editor"),
    doc: text,
    selection: { anchor: cursor },
    scrollTo: EditorView.scrollIntoView(cursor),
    extensions: [
      createDocumentState(metadata),
      createSuggestionState(dismissals),
      popupExtension,
      history({ minDepth: MIN_HISTORY_DEPTH, joinToEvent: shouldJoinHistoryEvent }),
      keymap.of([...PAGE_BINDINGS, ...EDITOR_BINDINGS, ...standardKeymap]),
      placeholder("Type or paste your text here."),
      EditorState.transactionFilter.of(rejectInputInWordDocument),
      EditorState.transactionExtender.of(isolateClipboardInput),
      EditorView.lineWrapping,
      EditorView.contentAttributes.compute([metadataField], getContentAttributes),
      EditorView.updateListener.of(onUpdate),
    ],
  });
  document.addEventListener("keydown", (event) => {
    if (event.target.closest(".cm-content, dialog")) return;
    if (runScopeHandlers(view, event, "page")) event.preventDefault();
  });
  document.addEventListener("pointerdown", (event) => {
    if (!event.target.closest(".cm-editor")) closePopup(view);
  });
  return view;
}
