// Building the page. Strings only ever become text nodes: nothing here parses HTML.

const SVG_TAGS = new Set(["svg", "path", "circle"]);
const HAN = /\p{Script=Han}/u;

/** An element from `"tag.class.class"`, its attributes (`onx` for a listener), and its children. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") for (const property of Object.entries(value)) element.style.setProperty(...property);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replace an element's children. Nested lists are flattened, and blanks left out. */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children.flat(Infinity).filter((child) => child != null && child !== false && child !== ""),
  );
  return element;
}

export const byId = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en");
export const counted = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const score = (probability) => probability.toFixed(2);
export const between = (items, separator) => items.flatMap((item, place) => (place ? [separator, item] : [item]));
export const key = (name) => h("kbd", { "aria-hidden": "true" }, name);
export const empty = (title, ...text) => h("div.empty", h("h2", title), h("p", text));
export const route = (view, parameters) => `#${view}?${new URLSearchParams(parameters)}`;

/** The language tag that gives Chinese its own glyphs and line breaks. */
export const langOf = (text) => (HAN.test(text) ? "zh" : null);

/** A term from the corpus, isolated so that a right-to-left one cannot reorder its surroundings. */
export const term = (text) => h("bdi", { lang: langOf(text) }, text);
export const termLink = (text) => h("a.term", { href: route("term", { term: text }) }, term(text));

export function meter(probability) {
  return h("span.score", h("span.meter", { style: { "--fill": probability } }), score(probability));
}

export function select(label, options, value, onchange) {
  const choices = Object.entries(options).map(([name, text]) =>
    h("option", { value: name, selected: name === value }, text),
  );
  return h("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, choices);
}

export function form(name, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(name, { onsubmit }, children);
}

export function openDialog(title, ...content) {
  const dialog = byId("panel");
  const close = h("button.icon", { "aria-label": "Close", onclick: () => dialog.close() }, "✕");
  dialog.setAttribute("aria-label", title);
  fill(dialog, h("div.dialog-head", h("h2", title), close), content).showModal();
  return dialog;
}

/** A message at the foot of the page. An ordinary one gives way to the next; warnings and errors stay longer. */
export function toast(kind, ...content) {
  const note = h(`div.toast.${kind}`, { role: kind === "done" ? null : "alert" }, content);
  byId("toasts").querySelector(".done")?.remove();
  byId("toasts").append(note);
  note.addEventListener("click", () => note.remove());
  setTimeout(() => note.remove(), kind === "done" ? 4000 : 12000);
}
