// Keys and clicks. One gesture does one thing, however long it is held and whatever slides under it.

import { byId } from "./dom.js";

const REPEATING_KEYS = new Set(["j", "k", "arrowdown", "arrowup", "pagedown", "pageup", " "]);
const DOUBLE_TAP_MS = 400;
const TEXT_BOX = "input[type=search], input[type=text], textarea";
const CONTROL = "button, a, summary, input[type=checkbox]";

/** `actionFor` gives a key's action, if it has one, and `home` the element where the keyboard rests. */
export function watchGestures(actionFor, home) {
  addEventListener("keydown", (event) => onKey(event, actionFor, home));

  let lastTap = -Infinity;
  addEventListener(
    "click",
    (event) => {
      const touch = event.pointerType === "touch";
      // Some phones count no double taps.
      const again = event.detail > 1 || (touch && event.timeStamp - lastTap < DOUBLE_TAP_MS);
      if (touch) lastTap = event.timeStamp;
      if (!again || !event.target.closest("button, a")) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );

  // A button that kept the keyboard after a click would be pressed again by Enter, or by a Space meant to scroll.
  addEventListener("mousedown", (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    if (!event.target.closest("dialog, form")) home().focus({ preventScroll: true });
  });
}

function onKey(event, actionFor, home) {
  const { target } = event;
  const name = event.key?.toLowerCase() ?? "";
  if (event.repeat && name === "enter") return event.preventDefault();
  const command = event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));
  if (command || event.isComposing || document.querySelector("dialog[open]")) return;
  if (name === "escape" && target.matches(`${TEXT_BOX}, select`)) {
    event.preventDefault();
    return (home().matches(TEXT_BOX) ? byId("view") : home()).focus();
  }
  // A menu keeps its arrows, but not its letters: they decide, as they do everywhere else.
  const inMenu = target.matches("select");
  const letter = name.length === 1 && name !== " ";
  if (target.matches(TEXT_BOX) || (inMenu && !letter) || (name === " " && target.matches(CONTROL))) return;
  const action = actionFor(name);
  if (action || inMenu) event.preventDefault();
  if (action && inMenu) home().focus({ preventScroll: true });
  if (action && (!event.repeat || REPEATING_KEYS.has(name))) action(event);
}
