// What the page tells the curator. Nothing here lies over a control, and no failure goes away by itself.

import { byId, fill, h } from "./dom.js";

/** The line at the foot of the page, which gives way to the next. */
export const say = (...content) => fill(byId("said"), content);

/** A warning or an error under the bar. It stays until it is closed. */
export function notify(kind, ...content) {
  const close = h("button.icon", { "aria-label": "Close", onclick: () => notice.remove() }, "✕");
  const notice = h(`div.notice.${kind}`, { role: "alert" }, h("p", content), close);
  const same = [...byId("notices").children].find((other) => other.textContent === notice.textContent);
  same?.remove();
  byId("notices").prepend(notice);
  return notice;
}

export function clearWarnings() {
  for (const notice of byId("notices").querySelectorAll(".warning")) notice.remove();
}

/** An error that stands for as long as its cause does. No text takes it down. */
export function standing(name, text, ...actions) {
  const old = byId(`trouble-${name}`);
  if (old && old.firstChild.textContent === text) return;
  old?.remove();
  if (text)
    byId("notices").prepend(h("div.notice.error", { id: `trouble-${name}`, role: "alert" }, h("p", text), actions));
}
