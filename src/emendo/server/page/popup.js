// The underlines in the editor, and the popup that opens at one.

import { createCard, getCategory } from "./card.js";
import { Decoration, EditorView, showTooltip, tooltips } from "./codemirror.js";
import { acceptOpenSuggestion } from "./commands.js";
import { getSuggestions, openSuggestionField, setOpenSuggestion } from "./suggestion-state.js";

const VIEWPORT_MARGIN_PX = 8;

function buildUnderlines({ state, viewport }) {
  const openId = state.field(openSuggestionField)?.id;
  const ranges = getSuggestions(state)
    .filter(({ from, to }) => from < to && to >= viewport.from && from <= viewport.to)
    .map((suggestion) =>
      Decoration.mark({
        tagName: "mark",
        class: `${getCategory(suggestion)}${suggestion.id === openId ? " active" : ""}`,
        attributes: { "data-id": String(suggestion.id) },
      }).range(suggestion.from, suggestion.to),
    );
  return Decoration.set(ranges);
}

// The focus stays in the editor, so that the user can type a different correction.
function openClickedSuggestion(event, view) {
  const id = Number(event.target.closest("mark")?.dataset.id);
  const suggestion = getSuggestions(view.state).find((candidate) => candidate.id === id);
  if (!suggestion || !view.state.selection.main.empty) return;
  view.dispatch({ effects: setOpenSuggestion.of(suggestion) });
}

function createPopup(view, suggestion) {
  const popup = createCard(view, {
    tagName: "div",
    getCurrentSuggestion: () => suggestion,
    onResolve: () => view.focus(),
  });
  Object.assign(popup, { id: "popup", role: "dialog", ariaLabel: `${suggestion.title}: ${suggestion.message}` });
  popup.querySelector(".context").remove();
  popup.onkeydown = (event) => {
    if (event.key === "Enter" && event.target === popup && acceptOpenSuggestion(view)) event.preventDefault();
  };
  return { dom: popup, offset: { x: 0, y: 6 } };
}

function getTooltip(state) {
  const suggestion = state.field(openSuggestionField);
  return suggestion && { pos: suggestion.from, create: (view) => createPopup(view, suggestion) };
}

function getTooltipSpace() {
  const { offsetLeft, offsetTop, width, height } = window.visualViewport;
  return {
    left: offsetLeft + VIEWPORT_MARGIN_PX,
    right: offsetLeft + width - VIEWPORT_MARGIN_PX,
    top: offsetTop + VIEWPORT_MARGIN_PX,
    bottom: offsetTop + height - VIEWPORT_MARGIN_PX,
  };
}

export const popupExtension = [
  EditorView.decorations.of(buildUnderlines),
  EditorView.domEventHandlers({ click: openClickedSuggestion }),
  showTooltip.compute([openSuggestionField], getTooltip),
  tooltips({ tooltipSpace: getTooltipSpace }),
];
