// The address holds the place: the view, and whatever that view needs to come back as it was.

export const route = (view, parameters = {}) => `#${view}?${query(parameters)}`;

/** Parameters as they go into an address. */
export const query = (parameters) =>
  new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null && value !== ""));

export function currentPlace() {
  const [, view, parameters] = location.hash.match(/^#?([^?]*)\??(.*)/);
  return { view, parameters: Object.fromEntries(new URLSearchParams(parameters)) };
}

let unwritten = null;
let pause = null;

/** Note the place within a view, with no new step for the Back button. */
export function keepPlace(view, parameters) {
  unwritten = [view, parameters];
  dispatchEvent(new CustomEvent("placed", { detail: { view, address: route(view, parameters) } }));
  if (!pause) write();
}

// Browsers refuse a page that rewrites its address as fast as a held key repeats.
function write() {
  const place = unwritten;
  [unwritten, pause] = [null, null];
  if (place?.[0] !== currentPlace().view) return;
  history.replaceState(null, "", route(...place));
  pause = setTimeout(write, 150);
}

addEventListener("beforeunload", write);
addEventListener("hashchange", () => (unwritten = null));
