// DOM and formatting helpers. User text enters the page only through text nodes.

export const getElement = (id) => document.getElementById(id);

export const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Sets `element.textContent` only if it differs, so that a live region is not announced twice. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
