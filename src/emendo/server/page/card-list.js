// The list of cards. It renders more of them as it is scrolled.

import { createCard } from "./card.js";
import { revealSuggestion } from "./commands.js";
import { getElement, setText } from "./dom.js";
import { getSuggestions, openSuggestionField } from "./suggestion-state.js";

const BATCH_SIZE = 40;
const CONTEXT_LENGTH = 28;

/** Returns the text before and after the range in its line, truncated at word boundaries. */
function getContext(text, { from, to }) {
  const lineStart = text.lineAt(from).from;
  const lineEnd = text.lineAt(to).to;
  const start = Math.max(lineStart, from - CONTEXT_LENGTH);
  const end = Math.min(lineEnd, to + CONTEXT_LENGTH);
  const prefix = text.sliceString(start, from);
  const suffix = text.sliceString(to, end);
  return [
    start > lineStart ? prefix.replace(/^\S*\s*/, "…") : prefix,
    end < lineEnd ? suffix.replace(/\s*\S*$/, "…") : suffix,
  ];
}

export class CardList {
  #view;
  #element = getElement("cards");
  #entriesById = new Map();
  #maxCardCount = BATCH_SIZE;
  #lastCardObserver = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    this.#maxCardCount = this.#entriesById.size + BATCH_SIZE;
    this.render();
  });

  constructor(view) {
    this.#view = view;
  }

  /** Updates the list in place, so that the remaining cards keep their focus. */
  render() {
    const { state } = this.#view;
    const allSuggestions = getSuggestions(state);
    const suggestions = allSuggestions.slice(0, this.#maxCardCount);
    const ids = new Set(suggestions.map(({ id }) => id));
    for (const [id, { card }] of this.#entriesById) {
      if (ids.has(id)) continue;
      if (card.contains(document.activeElement)) this.#moveFocusFrom(card);
      card.remove();
      this.#entriesById.delete(id);
    }
    let nextCard = this.#element.firstElementChild;
    for (const suggestion of suggestions) {
      const entry = this.#entriesById.get(suggestion.id) ?? this.#createEntry(suggestion);
      entry.suggestion = suggestion;
      if (entry.card === nextCard) nextCard = nextCard.nextElementSibling;
      else this.#element.insertBefore(entry.card, nextCard);
      const [prefix, suffix] = getContext(state.doc, suggestion);
      setText(entry.context.firstElementChild, prefix);
      setText(entry.context.lastElementChild, suffix);
      entry.card.classList.toggle("active", suggestion.id === state.field(openSuggestionField)?.id);
    }
    this.#lastCardObserver.disconnect();
    if (suggestions.length < allSuggestions.length) this.#lastCardObserver.observe(this.#element.lastElementChild);
  }

  #createEntry(suggestion) {
    const entry = { suggestion };
    entry.card = createCard(this.#view, {
      tagName: "li",
      getCurrentSuggestion: () => entry.suggestion,
      onResolve: () => this.#moveFocusFrom(entry.card),
    });
    entry.context = entry.card.querySelector(".context");
    entry.context.querySelector("b").textContent = suggestion.original;
    entry.card.onclick = ({ target }) => {
      if (!target.closest("button:not(.context)")) revealSuggestion(this.#view, entry.suggestion, "#popup");
    };
    this.#entriesById.set(suggestion.id, entry);
    return entry;
  }

  // The target is never a button, so that a further Space or Enter accepts nothing.
  #moveFocusFrom(card) {
    (card.nextElementSibling ?? card.previousElementSibling ?? getElement("summary")).focus({ preventScroll: true });
  }
}
