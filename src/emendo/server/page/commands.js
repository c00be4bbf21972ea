// Editor commands. Those that are bound to keys return whether they handled the key.

import { EditorView, isolateHistory } from "./codemirror.js";
import { DEFAULT_METADATA, commandAnnotation, isWordDocument, metadataField, setMetadata } from "./document-state.js";
import { addDismissals, getSuggestions, openSuggestionField, setOpenSuggestion } from "./suggestion-state.js";

const COMMAND_ANNOTATIONS = [commandAnnotation.of(true), isolateHistory.of("full")];
const SCROLL_MARGIN_PX = 60;

/** Applies the `text` of each suggestion in `choices`, as one undo step. */
function applyChoices(view, choices) {
  const metadata = view.state.field(metadataField);
  const changes = view.state.changes(choices.map(({ from, to, text }) => ({ from, to, insert: text })));
  const trackedChanges = metadata.trackedChanges.concat(
    choices.map(({ start, end, start_utf16, end_utf16, text }) => ({ start, end, start_utf16, end_utf16, text })),
  );
  view.dispatch({
    changes,
    effects: isWordDocument(view.state) ? setMetadata.of({ ...metadata, trackedChanges }) : [],
    annotations: COMMAND_ANNOTATIONS,
  });
}

export function acceptSuggestion(view, suggestion, text = suggestion.replacements[0]) {
  // Undo restores the selection from before the change, so move it to the suggestion first.
  view.dispatch({ selection: { anchor: suggestion.to } });
  applyChoices(view, [{ ...suggestion, text }]);
}

export const getAutoFixSuggestions = (state) => getSuggestions(state).filter((suggestion) => suggestion.auto_fix);

export function acceptAutoFixSuggestions(view) {
  const suggestions = getAutoFixSuggestions(view.state);
  applyChoices(view, suggestions.map((suggestion) => ({ ...suggestion, text: suggestion.replacements[0] })));
}

export function acceptOpenSuggestion(view) {
  const suggestion = view.state.field(openSuggestionField);
  if (!suggestion) return false;
  acceptSuggestion(view, suggestion);
  view.focus();
  return true;
}

export function dismissSuggestion(view, { from, to, replacements }) {
  view.dispatch({ selection: { anchor: to } });
  view.dispatch({ effects: addDismissals.of([{ from, to, replacements }]), annotations: COMMAND_ANNOTATIONS });
}

/** Scrolls to `suggestion`, opens its popup, and focuses the element that matches `focusSelector`. */
export function revealSuggestion(view, suggestion, focusSelector) {
  view.dispatch({
    selection: { anchor: suggestion.from },
    effects: [
      setOpenSuggestion.of(suggestion),
      EditorView.scrollIntoView(suggestion.from, { yMargin: SCROLL_MARGIN_PX }),
    ],
  });
  view.dom.querySelector(focusSelector).focus({ preventScroll: true });
}

export function openAdjacentSuggestion(view, { isBackward }) {
  const suggestions = getSuggestions(view.state);
  const openSuggestion = view.state.field(openSuggestionField);
  const position = openSuggestion?.from ?? view.state.selection.main.head;
  const suggestion = isBackward
    ? (suggestions.findLast(({ from }) => from < position) ?? suggestions.at(-1))
    : (suggestions.find(({ from }) => from >= position + (openSuggestion ? 1 : 0)) ?? suggestions[0]);
  if (suggestion) revealSuggestion(view, suggestion, "#popup .accept");
  return true;
}

export function closePopup(view) {
  if (!view.state.field(openSuggestionField)) return false;
  view.dispatch({ effects: setOpenSuggestion.of(null) });
  return true;
}

/** Replaces the text and its metadata. Undo restores the previous document. */
export function replaceDocument(view, text, metadata = {}) {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    selection: { anchor: 0 },
    effects: setMetadata.of({ ...DEFAULT_METADATA, ...metadata }),
    annotations: COMMAND_ANNOTATIONS,
    scrollIntoView: true,
  });
  view.focus();
}

export function setSyntax(view, syntax) {
  const metadata = { ...view.state.field(metadataField), syntax };
  view.dispatch({ effects: setMetadata.of(metadata), annotations: COMMAND_ANNOTATIONS });
}
