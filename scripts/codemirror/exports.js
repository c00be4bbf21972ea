// The part of CodeMirror's API that the page imports.

export { Annotation, ChangeSet, EditorState, StateEffect, StateField, Transaction } from "@codemirror/state";
export { Decoration, EditorView, keymap, placeholder, runScopeHandlers, showTooltip, tooltips } from "@codemirror/view";
export {
  history,
  insertNewline,
  invertedEffects,
  isolateHistory,
  redo,
  redoDepth,
  standardKeymap,
  undo,
  undoDepth,
} from "@codemirror/commands";
