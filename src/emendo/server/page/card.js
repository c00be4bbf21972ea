// The card for one suggestion, which the list and the popup share.

import { acceptSuggestion, dismissSuggestion } from "./commands.js";
import { getElement } from "./dom.js";
import { addWord } from "./settings.js";

const WORD_LIST_TYPE_PATTERN = /SPELL|ORTH|(NOUN|VERB):INFL/;
const WORD_PATTERN = /^[\p{L}\p{M}\p{N}'’-]+$/u;

export function getCategory({ type }) {
  if (/SPELL|INFL/.test(type)) return "spelling";
  return /PUNCT|ORTH/.test(type) ? "punctuation" : "grammar";
}

/**
 * Returns a card element. `getCurrentSuggestion` returns the suggestion with its current offsets,
 * and `onResolve` runs before an action removes the card.
 */
export function createCard(view, { tagName, getCurrentSuggestion, onResolve }) {
  const suggestion = getCurrentSuggestion();
  const card = document.createElement(tagName);
  card.className = `card ${getCategory(suggestion)}`;
  card.tabIndex = -1;
  card.append(getElement("card-template").content.cloneNode(true));

  function bindAction(button, runAction) {
    button.onclick = () => {
      onResolve();
      runAction(getCurrentSuggestion());
    };
  }

  card.querySelector(".title").textContent = suggestion.title;
  card.querySelector(".confidence").textContent = `${Math.min(Math.round(100 * suggestion.confidence), 99)}% sure`;
  card.querySelector("del").textContent = suggestion.original;
  card.querySelector(".message").textContent = suggestion.message;
  for (const [index, text] of suggestion.replacements.entries()) {
    const button = card.querySelector(".replacements").appendChild(document.createElement("button"));
    button.className = index ? "accept" : "accept primary";
    button.textContent = text.trim() || (text ? "Use a space" : "Remove");
    button.ariaLabel = `Accept: ${button.textContent}`;
    bindAction(button, (current) => acceptSuggestion(view, current, text));
  }
  bindAction(card.querySelector(".dismiss"), (current) => dismissSuggestion(view, current));
  const addWordButton = card.querySelector(".add-word");
  addWordButton.hidden = !(WORD_LIST_TYPE_PATTERN.test(suggestion.type) && WORD_PATTERN.test(suggestion.original));
  bindAction(addWordButton, ({ original }) => addWord(original));
  return card;
}

/**
 * A card disappears on activation, so the rest of a double click, or a held key, would reach
 * whatever replaces it. This cancels those events.
 */
export function suppressRepeatedActivation() {
  let isAfterCardAction = false;
  function filterEvent(event) {
    if (event.repeat || event.detail > 1) {
      if (!isAfterCardAction) return;
      event.preventDefault();
      event.stopPropagation();
    } else {
      isAfterCardAction =
        event.type === "click"
          ? Boolean(event.target.closest(".card button"))
          : event.key === "Enter" && Boolean(getElement("popup"));
    }
  }
  for (const type of ["mousedown", "click", "keydown"]) document.addEventListener(type, filterEvent, { capture: true });
}
