// The editor state for suggestions. `from` and `to` are UTF-16 offsets into the current text.

import { StateEffect, StateField, invertedEffects } from "./codemirror.js";
import { isTextInput } from "./document-state.js";

/** Returns `range` after `changes`, or null if they alter its text. */
function mapRange(range, changes) {
  let isChanged = false;
  changes.iterChangedRanges((from, to) => (isChanged ||= from < range.to && to > range.from), true);
  if (isChanged) return null;
  const from = changes.mapPos(range.from, 1);
  return from === range.from ? range : { ...range, from, to: from + range.to - range.from };
}

export const mapRanges = (ranges, changes) => ranges.map((range) => mapRange(range, changes)).filter(Boolean);

/** Like `mapRanges`, but input at a range's boundary also removes it, because it alters the word. */
export function mapRangesThroughInput(ranges, changes) {
  const untouchedRanges = ranges.filter(({ from, to }) => !changes.touchesRange(from, to));
  return mapRanges(untouchedRanges, changes);
}

export const getSuggestionKey = ({ from, to, replacements }) => `${from} ${to} ${replacements[0]}`;

export const setSuggestions = StateEffect.define();
export const setOpenSuggestion = StateEffect.define();
export const addDismissals = StateEffect.define({ map: mapRanges });
const removeDismissals = StateEffect.define({ map: mapRanges });

let nextSuggestionId = 0;

// A suggestion that recurs in a new result keeps its `id`, and therefore its card.
function assignIds(suggestions, previousSuggestions) {
  const idsByKey = new Map(previousSuggestions.map((previous) => [getSuggestionKey(previous), previous.id]));
  return suggestions.map((suggestion) => ({
    ...suggestion,
    id: idsByKey.get(getSuggestionKey(suggestion)) ?? nextSuggestionId++,
  }));
}

function excludeRanges(ranges, excludedRanges) {
  if (!excludedRanges.length) return ranges;
  const excludedKeys = new Set(excludedRanges.map(getSuggestionKey));
  return ranges.filter((range) => !excludedKeys.has(getSuggestionKey(range)));
}

/** `all` includes the dismissed suggestions, so that undo restores one without a new check. */
export const suggestionField = StateField.define({
  create: () => ({ all: [], dismissals: [], visible: [] }),
  update(value, transaction) {
    let { all, dismissals } = value;
    if (transaction.docChanged) {
      all = (isTextInput(transaction) ? mapRangesThroughInput : mapRanges)(all, transaction.changes);
      dismissals = mapRanges(dismissals, transaction.changes);
    }
    for (const effect of transaction.effects) {
      if (effect.is(setSuggestions)) all = assignIds(effect.value, all);
      if (effect.is(addDismissals)) dismissals = [...dismissals, ...effect.value];
      if (effect.is(removeDismissals)) dismissals = excludeRanges(dismissals, effect.value);
    }
    if (all === value.all && dismissals === value.dismissals) return value;
    return { all, dismissals, visible: excludeRanges(all, dismissals) };
  },
});

export const getSuggestions = (state) => state.field(suggestionField).visible;

/** The suggestion in the popup, or null. It is a snapshot, so a new result can't replace it. */
export const openSuggestionField = StateField.define({
  create: () => null,
  update(suggestion, transaction) {
    const effect = transaction.effects.findLast((candidate) => candidate.is(setOpenSuggestion));
    if (effect) return effect.value;
    return transaction.docChanged || transaction.selection ? null : suggestion;
  },
});

function invertDismissals({ effects, changes, startState }) {
  const inverseEffects = effects.flatMap((effect) => {
    if (effect.is(addDismissals)) return removeDismissals.of(effect.value);
    return effect.is(removeDismissals) ? addDismissals.of(effect.value) : [];
  });
  const deletedDismissals = startState.field(suggestionField).dismissals.filter((range) => !mapRange(range, changes));
  return deletedDismissals.length ? [...inverseEffects, addDismissals.of(deletedDismissals)] : inverseEffects;
}

export const createSuggestionState = (dismissals = []) => [
  suggestionField.init(() => ({ all: [], dismissals, visible: [] })),
  openSuggestionField,
  invertedEffects.of(invertDismissals),
];
