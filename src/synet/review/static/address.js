// The address holds the place: the view, and whatever that view needs to come back as it was.

export const route = (view, parameters = {}) => `#${view}?${query(parameters)}`;

/** Parameters as they go into an address. */
export const query = (parameters) =>
  new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null && value !== ""));

export function currentPlace() {
  const [, view, parameters] = location.hash.match(/^#?([^?]*)\??(.*)/);
  return { view, parameters: Object.fromEntries(new URLSearchParams(parameters)) };
}

// Browsers refuse a page that rewrites its address a hundred times in ten seconds, as a held key would.
const MOST_WRITES = 65;
const PAUSE_MS = 300;
let recentWrites = 0;
let later;

/** Note the place within a view, with no new step for the Back button. */
export function keepPlace(view, parameters) {
  const address = route(view, parameters);
  dispatchEvent(new CustomEvent("placed", { detail: { view, address } }));
  const write = () => {
    if (view !== currentPlace().view || address === location.hash) return;
    history.replaceState(null, "", address);
    recentWrites += 1;
    setTimeout(() => (recentWrites -= 1), 10_000);
  };
  clearTimeout(later);
  if (recentWrites < MOST_WRITES) write();
  else later = setTimeout(write, PAUSE_MS);
}

addEventListener("hashchange", () => clearTimeout(later));
