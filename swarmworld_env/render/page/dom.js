// Building elements. Every string becomes a text node, so nothing in a run is ever read as markup.

const byId = (id) => document.getElementById(id);
const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...nodes(children));
  return element;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const quiet = (...children) => el("span", { class: "quiet" }, children);
const words = (name) => String(name).replaceAll("_", " ");
const joined = (items, between = ", ") => items.flatMap((item, index) => (index ? [between, item] : [item]));
const link = (id, label = id) => el("button", { class: "link", "data-select": id }, label);
const swatch = (shape, color, letter = "") =>
  el("span", { class: `swatch ${shape}${letter && " lettered"}`, "--tint": color }, letter);
const section = (title, ...children) => el("section", {}, title && el("h3", {}, title), children);
const list = (items, ifEmpty) => (items.length ? el("ul", {}, items) : el("p", { class: "quiet" }, ifEmpty));
const entry = (lead, body, kind = "") =>
  el("li", { class: `entry ${kind}` }, el("span", {}, lead), el("span", {}, body));

/** Pairs of term and value, without those that have no value. */
function terms(pairs) {
  const given = pairs.filter(([, value]) => nodes([value]).length);
  return given.length
    ? el(
        "dl",
        {},
        given.map(([term, value]) => [el("dt", {}, term), el("dd", {}, value)]),
      )
    : null;
}

function meter(label, value, color, full = 1) {
  const bar = el("i", { "--tint": color, "--share": `${((100 * value) / full).toFixed(1)}%` });
  return el("li", { class: "meter" }, el("span", {}, label), bar, el("span", {}, value.toFixed(2)));
}

/** Replace only what differs, so that a link stays clickable and text stays selected during play. */
function patch(parent, children) {
  const fresh = nodes(children).map((child) => (child instanceof Node ? child : new Text(child)));
  fresh.forEach((child, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(child);
    else if (old.isEqualNode(child)) return;
    else if (old.hasChildNodes() && old.cloneNode().isEqualNode(child.cloneNode()))
      patch(old, [...child.childNodes]);
    else old.replaceWith(child);
  });
  while (parent.childNodes.length > fresh.length) parent.lastChild.remove();
}
