// The entry point: connects the editor, the checks, the storage and the controls.

import { Autosave } from "./autosave.js";
import { CardList } from "./card-list.js";
import { suppressRepeatedActivation } from "./card.js";
import { CheckScheduler } from "./check-scheduler.js";
import { redo, redoDepth, undo, undoDepth } from "./codemirror.js";
import { acceptAutoFixSuggestions, closePopup, getAutoFixSuggestions, replaceDocument, setSyntax } from "./commands.js";
import { isWordDocument, metadataField } from "./document-state.js";
import { formatCount, getElement, setText } from "./dom.js";
import { createEditor } from "./editor.js";
import { openFile, saveFile } from "./files.js";
import { bindSettings, getSettings, renderConfidence } from "./settings.js";
import { renderStatus, showMessage } from "./status.js";
import { loadDocument } from "./storage.js";
import { getSuggestions, openSuggestionField, setSuggestions, suggestionField } from "./suggestion-state.js";

const EXAMPLE_TEXT =
  "Last summer I visited London with two friend. The city has many beautifull parks, and we " +
  "took a lot of photo.\n\nMy teacher gave me some useful advices. She go to the museums every " +
  "weekend because they are free. I am looking forward to go back next year.";

const view = createEditor(loadDocument(), handleEditorUpdate);
const cardList = new CardList(view);
const autosave = new Autosave(view);
const scheduler = new CheckScheduler(view, renderCheckStatus);

function handleEditorUpdate({ startState, state, docChanged, changes }) {
  const hasChanged = (field) => startState.field(field) !== state.field(field);
  if (![metadataField, suggestionField, openSuggestionField].some(hasChanged)) return;
  const [previousMetadata, metadata] = [startState.field(metadataField), state.field(metadataField)];
  const hasNewDismissals = startState.field(suggestionField).dismissals !== state.field(suggestionField).dismissals;
  renderControls();
  cardList.render();
  if (docChanged) showMessage("");
  if (docChanged || hasNewDismissals || metadata !== previousMetadata) autosave.scheduleWrite();
  const isTrackedChange = isWordDocument(state) && metadata.file === previousMetadata.file;
  if (metadata !== previousMetadata && !isTrackedChange) scheduler.restartCheck();
  else if (docChanged) scheduler.handleChanges(changes);
  else renderCheckStatus();
}

function handleSettingsChange() {
  // Remove the suggestions for listed words now, because a long text takes time to check again.
  const words = new Set(getSettings().words);
  const suggestions = view.state.field(suggestionField).all.filter(({ original }) => !words.has(original));
  closePopup(view);
  view.dispatch({ effects: setSuggestions.of(suggestions) });
  scheduler.restartCheck();
}

function renderCheckStatus() {
  const { result } = scheduler.status;
  renderStatus(view.state, scheduler.status);
  if (result && getSettings().minConfidence === null) renderConfidence(result.show_confidence);
}

function renderControls() {
  const { state } = view;
  const { syntax, file } = state.field(metadataField);
  setText(getElement("file-name"), file?.name ?? "");
  getElement("syntax").value = syntax;
  getElement("syntax").disabled = isWordDocument(state);
  getElement("introduction").hidden = state.doc.length > 0;
  getElement("undo").disabled = !undoDepth(state);
  getElement("redo").disabled = !redoDepth(state);
  for (const id of ["save", "copy"]) getElement(id).disabled = !state.doc.length;
  getElement("new").disabled = !state.doc.length && !file;
}

function acceptAll() {
  const acceptedCount = getAutoFixSuggestions(view.state).length;
  getElement("summary").focus({ preventScroll: true });
  acceptAutoFixSuggestions(view);
  const remainingCount = getSuggestions(view.state).length;
  const remainder = remainingCount ? ` Left ${formatCount(remainingCount, "suggestion")} for you.` : "";
  showMessage(`Made ${formatCount(acceptedCount, "correction")}.${remainder}`);
}

async function copyText() {
  try {
    await navigator.clipboard.writeText(view.state.doc.toString());
    showMessage("Copied.");
  } catch {
    view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
    view.focus();
    showMessage("Press Ctrl+C to copy.");
  }
}

function runHistoryCommand(command) {
  command(view);
  view.focus();
}

function confirmDeletion() {
  if (confirm("Delete the text, dismissals, settings and word list from this browser?")) autosave.deleteStoredData();
}

getElement("accept-all").onclick = acceptAll;
getElement("copy").onclick = copyText;
getElement("undo").onclick = () => runHistoryCommand(undo);
getElement("redo").onclick = () => runHistoryCommand(redo);
getElement("new").onclick = () => replaceDocument(view, "");
getElement("example").onclick = () => replaceDocument(view, EXAMPLE_TEXT);
getElement("save").onclick = () => saveFile(view);
getElement("open").onclick = () => getElement("file").click();
getElement("file").onchange = async ({ target }) => {
  if (target.files.length) await openFile(view, target.files[0]);
  target.value = "";
};
getElement("syntax").onchange = ({ target }) => setSyntax(view, target.value);
getElement("delete-data").onclick = confirmDeletion;

suppressRepeatedActivation();
bindSettings(handleSettingsChange);
renderControls();
scheduler.restartCheck();
view.focus();
