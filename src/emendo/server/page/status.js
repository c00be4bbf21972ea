// The summary, notices, progress bar and messages.

import { UnavailableError } from "./api.js";
import { getAutoFixSuggestions } from "./commands.js";
import { isWordDocument, metadataField } from "./document-state.js";
import { formatCount, getElement, setText } from "./dom.js";
import { getSuggestions, suggestionField } from "./suggestion-state.js";

/** Shows the outcome of a user action, until the text changes. */
export function showMessage(text, { isError = false } = {}) {
  setText(getElement("message"), text);
  getElement("message").classList.toggle("error", isError);
}

function formatSummary(state, { result, isCurrent, error }) {
  const suggestionCount = getSuggestions(state).length;
  if (suggestionCount) return formatCount(suggestionCount, "suggestion");
  if (!state.doc.length) return "Suggestions";
  if (error) return "Not checked";
  if (!isCurrent) return "Checking…";
  if (result.sentences === result.not_english.length) return "Not checked";
  if (result.not_english.length || result.warnings.length) return "Partly checked";
  return state.field(suggestionField).all.length ? "No suggestions left" : "Nothing to correct";
}

function* generateNotices(state, { result, isCurrent }) {
  if (isWordDocument(state)) yield "What you accept is saved as tracked changes.";
  if (!result || !state.doc.length) return;
  const { syntax } = state.field(metadataField);
  if (result.not_english.length) yield `Skipped as not English: ${formatCount(result.not_english.length, "sentence")}.`;
  if (isCurrent && !result.sentences && syntax !== "plain") {
    yield `Read as ${getElement("syntax").selectedOptions[0].text}, this text has no prose to check.`;
  }
  const [warning, ...otherWarnings] = result.warnings;
  if (warning) yield `Line ${warning.line}: ${warning.message}.`;
  if (otherWarnings.length) yield `${formatCount(otherWarnings.length, "more warning")} like this.`;
}

function formatError(error) {
  if (!error) return "";
  return error instanceof UnavailableError ? `${error.message}. Trying again…` : `Can’t check: ${error.message}.`;
}

function renderAcceptAll(state) {
  const autoFixCount = getAutoFixSuggestions(state).length;
  const remainingCount = getSuggestions(state).length - autoFixCount;
  getElement("accept-all").disabled = !autoFixCount;
  const description = `“Accept all” makes ${formatCount(autoFixCount, "correction")} and leaves ${
    remainingCount ? `${remainingCount.toLocaleString("en")} for you to review` : "none"
  }.`;
  setText(getElement("accept-all-description"), autoFixCount + remainingCount ? description : "");
}

export function renderStatus(state, checkStatus) {
  const { result, progress, error } = checkStatus;
  setText(getElement("summary"), formatSummary(state, checkStatus));
  setText(getElement("notices"), [...generateNotices(state, checkStatus)].join(" "));
  setText(getElement("check-error"), formatError(error));
  setText(getElement("word-count"), result ? `${formatCount(result.words, "word")} of prose` : "");
  getElement("progress").classList.toggle("running", progress !== null);
  getElement("progress").value = progress ?? 0;
  renderAcceptAll(state);
}
