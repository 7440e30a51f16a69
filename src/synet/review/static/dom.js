// Building the page. Strings only ever become text nodes: nothing here parses HTML.

import { route } from "./address.js";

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

/** The language tag that gives Chinese its own glyphs and line breaks. */
export const langOf = (text) => (HAN.test(text) ? "zh" : null);

/** A term from the corpus, isolated so that a right-to-left one cannot reorder its surroundings. */
export const term = (text) => h("bdi", { lang: langOf(text) }, text);
export const termLink = (text) => h("a.term", { href: route("term", { term: text }) }, term(text));

/** The first few of some terms, with commas. */
export const termList = (terms, most = 8, show = term) => [
  between(terms.slice(0, most).map(show), ", "),
  terms.length > most && ` and ${number(terms.length - most)} more`,
];

export function meter(probability) {
  const bar = h("span.meter", { style: { "--fill": probability } });
  return h("span.score", { title: "How sure synet is, from 0 to 1" }, bar, score(probability));
}

export function select(label, options, value, onchange) {
  const choices = Object.entries(options).map(([name, text]) =>
    h("option", { value: name, selected: name === value }, text),
  );
  return h("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, choices);
}

export const searchBox = (label, value, onchange) =>
  h("input", {
    type: "search",
    value,
    placeholder: label,
    "aria-label": label,
    maxlength: 300,
    oninput: (event) => onchange(event.target.value),
  });

export const termBox = (label) =>
  h("input", {
    type: "text",
    list: "completions",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    required: true,
  });

/** The terms in a box. A comma parts them, unless it is in a number (1,000) or the term is in double quotes. */
export function typedTerms({ value }) {
  const parts = value.match(/\s*"[^"]+"\s*(?=[,，、]|$)|(?:[^,，、]|(?<=\d),(?=\d))+/g) ?? [];
  return [...new Set(parts.map((part) => part.trim().replace(/^"([^"]+)"$/, "$1")).filter(Boolean))];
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

/** Fill an element from a request. If that fails, the failure takes the old content's place. */
export async function fillFrom(element, load, draw) {
  element.ariaBusy = "true";
  try {
    fill(element, draw(await load()));
  } catch (error) {
    const again = () => fillFrom(element, load, draw);
    fill(element, failure(error, again));
  }
  element.ariaBusy = null;
}

export const failure = (error, again) =>
  h("div.failure.error", { role: "alert" }, h("p", error.message), h("button.small", { onclick: again }, "Try again"));
