// Stores the document shortly after each change, and when the page is hidden or unloaded.

import { getElement } from "./dom.js";
import { serializeDocument } from "./editor.js";
import { clearStorage, storeDocument } from "./storage.js";

const DEBOUNCE_MS = 500;

export class Autosave {
  #view;
  #timeoutId = null;
  #hasFailed = false;

  constructor(view) {
    this.#view = view;
    document.addEventListener("visibilitychange", () => this.#flushWrite());
    window.addEventListener("beforeunload", (event) => {
      this.#flushWrite();
      if (this.#hasFailed) event.preventDefault();
    });
  }

  scheduleWrite() {
    clearTimeout(this.#timeoutId);
    this.#timeoutId = setTimeout(() => this.#flushWrite(), DEBOUNCE_MS);
  }

  /** Deletes the stored data, and reloads the page to discard the undo history too. */
  deleteStoredData() {
    this.#timeoutId = null;
    this.#hasFailed = false;
    try {
      clearStorage();
    } finally {
      location.reload();
    }
  }

  #flushWrite() {
    if (this.#timeoutId === null) return;
    clearTimeout(this.#timeoutId);
    this.#timeoutId = null;
    this.#hasFailed = !storeDocument(serializeDocument(this.#view.state));
    getElement("storage-error").hidden = !this.#hasFailed;
  }
}
