// The user's settings and their controls. A null value selects the server's own setting.

import { getElement } from "./dom.js";
import { SETTINGS_KEY, loadSettings, storeSettings } from "./storage.js";

const readSettings = () => ({ dialect: null, minConfidence: null, words: [], ...loadSettings() });

let settings = readSettings();
let onSettingsChange;

export const getSettings = () => settings;

export const addWord = (word) => updateSettings({ words: [...new Set([...settings.words, word])] });

function updateSettings(values) {
  settings = { ...settings, ...values };
  storeSettings(settings);
  renderSettings();
  onSettingsChange();
}

function renderSettings() {
  getElement("dialect").value = settings.dialect ?? "";
  getElement("word-list").value = settings.words.join("\n");
  if (settings.minConfidence !== null) renderConfidence(settings.minConfidence);
}

export function renderConfidence(confidence) {
  getElement("confidence").value = confidence;
  getElement("confidence-label").textContent = `${Math.round(100 * confidence)}%`;
}

export function bindSettings(onChange) {
  onSettingsChange = onChange;
  renderSettings();
  getElement("dialect").onchange = ({ target }) => updateSettings({ dialect: target.value || null });
  getElement("confidence").oninput = ({ target }) => renderConfidence(target.valueAsNumber);
  getElement("confidence").onchange = ({ target }) => updateSettings({ minConfidence: target.valueAsNumber });
  getElement("edit-word-list").onclick = () => getElement("word-list-dialog").showModal();
  getElement("word-list-dialog").onclose = () =>
    updateSettings({ words: [...new Set(getElement("word-list").value.match(/\S+/g))] });
  // Another tab changed the settings.
  window.addEventListener("storage", ({ key }) => {
    if (key !== SETTINGS_KEY) return;
    settings = readSettings();
    renderSettings();
    onChange();
  });
}
