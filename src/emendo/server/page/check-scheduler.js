// Runs one check at a time: debounces input, retries, and maps each result to the current text.

import { UnavailableError, requestCheck } from "./api.js";
import { getTrackedChangeSet, isWordDocument, metadataField } from "./document-state.js";
import { getSettings } from "./settings.js";
import { mapRanges, mapRangesThroughInput, setSuggestions } from "./suggestion-state.js";

const DEBOUNCE_MS = 350;
const MIN_RETRY_DELAY_MS = 500;
const MAX_RETRY_DELAY_MS = 5000;

function buildRequest(state) {
  const { syntax, file } = state.field(metadataField);
  const { dialect, minConfidence, words } = getSettings();
  const input = isWordDocument(state)
    ? { name: file.name, file: file.content }
    : { text: state.doc.toString().toWellFormed(), syntax };
  return { ...input, dialect, min_confidence: minConfidence, words };
}

export class CheckScheduler {
  /** `result` is the last one for this document and settings. `progress` is null between checks. */
  status = { result: null, isCurrent: false, progress: null, error: null };
  #view;
  #onStatusChange;
  #timeoutId;
  #retryDelayMs = MIN_RETRY_DELAY_MS;
  // The request in flight: its `controller`, and the `changes` to the text since it was sent.
  #activeCheck = null;

  constructor(view, onStatusChange) {
    this.#view = view;
    this.#onStatusChange = onStatusChange;
  }

  /** A check in flight continues, so that typing in a long text does not starve it. */
  handleChanges(changes) {
    if (this.#activeCheck) this.#activeCheck.changes = this.#activeCheck.changes.compose(changes);
    else this.#scheduleCheck(DEBOUNCE_MS);
    this.#updateStatus({ isCurrent: false });
  }

  /** Aborts the check in flight, whose document or settings are obsolete, and starts another. */
  restartCheck() {
    this.#activeCheck?.controller.abort();
    this.#activeCheck = null;
    this.#scheduleCheck(0);
    this.#updateStatus({ result: null, isCurrent: false, progress: null, error: null });
  }

  #scheduleCheck(delayMs) {
    clearTimeout(this.#timeoutId);
    this.#timeoutId = setTimeout(() => this.#runCheck(), delayMs);
  }

  #updateStatus(values) {
    Object.assign(this.status, values);
    this.#onStatusChange();
  }

  async #runCheck() {
    const { state } = this.#view;
    const check = { controller: new AbortController(), changes: state.changes() };
    const { signal } = check.controller;
    this.#activeCheck = check;
    this.#updateStatus({ progress: 0 });
    const onProgress = (progress) => this.#updateStatus({ progress, error: null });
    const { result, error = null } = await requestCheck(buildRequest(state), { signal, onProgress }).then(
      (result) => ({ result }),
      (error) => ({ error }),
    );
    if (signal.aborted) return;
    this.#activeCheck = null;
    if (result) this.#applyResult(result, state, check.changes);
    if (error instanceof UnavailableError) {
      this.#scheduleCheck(this.#retryDelayMs);
      this.#retryDelayMs = Math.min(2 * this.#retryDelayMs, MAX_RETRY_DELAY_MS);
    } else {
      this.#retryDelayMs = MIN_RETRY_DELAY_MS;
      if (!check.changes.empty) this.#scheduleCheck(DEBOUNCE_MS);
    }
    this.#updateStatus({ result, error, progress: null, isCurrent: !error && check.changes.empty });
  }

  #applyResult(result, requestState, changes) {
    const ranges = result.suggestions.map((suggestion) => ({
      ...suggestion,
      from: suggestion.start_utf16,
      to: suggestion.end_utf16,
    }));
    const suggestions = mapRangesThroughInput(mapRanges(ranges, getTrackedChangeSet(requestState)), changes);
    this.#view.dispatch({ effects: setSuggestions.of(suggestions) });
  }
}
