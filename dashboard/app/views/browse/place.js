// Keeps how far the list was scrolled with its entry in the browser's history, for Back.

export function rememberPlace(place) {
  history.replaceState({ ...history.state, browsed: { ...place, at: location.hash } }, "");
}

/** A new entry inherits the state of the last, so the address must match too. */
export function rememberedPlace() {
  const place = history.state?.browsed;
  return place?.at === location.hash ? place : undefined;
}
