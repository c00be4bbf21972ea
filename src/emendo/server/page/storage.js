// Persistence in Web Storage.

import { DEFAULT_METADATA } from "./document-state.js";

export const SETTINGS_KEY = "emendo.settings";
const DOCUMENT_KEY = "emendo.document";
// sessionStorage restores each tab's own document on reload. localStorage gives a new tab the latest.
const STORAGE_AREAS = ["sessionStorage", "localStorage"];

/** Returns null if the value is missing or malformed, or if the browser blocks the storage area. */
function readValue(area, key) {
  try {
    return JSON.parse(window[area].getItem(key));
  } catch {
    return null;
  }
}

/** Returns false if the quota is exceeded, or if the browser blocks the storage area. */
function writeValue(area, key, value) {
  try {
    window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export const loadSettings = () => readValue("localStorage", SETTINGS_KEY) ?? {};

export const storeSettings = (settings) => writeValue("localStorage", SETTINGS_KEY, settings);

export const loadDocument = () => STORAGE_AREAS.map((area) => readValue(area, DOCUMENT_KEY)).find(Boolean) ?? {};

/** Returns whether all of it was stored. If its file exceeds the quota, the text is stored alone. */
export function storeDocument(serializedDocument) {
  const writeDocument = (value) => STORAGE_AREAS.map((area) => writeValue(area, DOCUMENT_KEY, value)).every(Boolean);
  if (writeDocument(serializedDocument)) return true;
  const { syntax } = serializedDocument.metadata;
  writeDocument({ ...serializedDocument, metadata: { ...DEFAULT_METADATA, ...(syntax !== "word" && { syntax }) } });
  return false;
}

export function clearStorage() {
  for (const area of STORAGE_AREAS) {
    for (const key of [DOCUMENT_KEY, SETTINGS_KEY]) window[area].removeItem(key);
  }
}
