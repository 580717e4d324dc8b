// Builds an element. Strings become text nodes, so nothing from the report is ever parsed as HTML.
function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (typeof child === "string") element.append(visible(child));
    else if (child) element.append(child);
  }
  return element;
}

// Shows control characters, and marks that would reorder the text around them.
function visible(text) {
  return text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (c) => (c < " " ? String.fromCharCode(0x2400 + c.charCodeAt(0)) : "\ufffd"));
}

const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en-US");
const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

// Rounds down, as the other reports do.
const percent = (p) => (p == null ? "n/a" : `${(Math.floor(p * 10 + 1e-9) / 10).toFixed(1)}%`);

// Sets what stands between backquotes as code. A backquote without a partner stays as it is.
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", null, part) : part));
}

// Lets a long path break after its slashes, and not in the middle of a name.
const breakable = (path) => path.split(/(?<=\/)/).map((part) => [part, h("wbr")]);

