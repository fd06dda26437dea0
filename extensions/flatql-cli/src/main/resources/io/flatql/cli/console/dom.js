// Builds elements. A string always becomes a text node, so no cell, name or error can be markup.

export const byId = (id) => document.getElementById(id);

/** Attributes that start with "on" are listeners, and `style` is an object of CSS properties. */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svgElement(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const placeholder = (text) => element("p", { class: "placeholder" }, text);

export const muted = (text) => element("span", { class: "muted" }, text);

export const HUES = 6;

/** The class that gives an alias, or a line of a chart, its colour. */
export const hue = (index) => (index < 0 ? "" : `hue-${index % HUES}`);

export const dot = (index) => element("span", { class: `dot ${hue(index)}` });

/** A bar within a track. The start and the length are shares of the track. */
export function bar(start, length, className = "") {
  const style = { "margin-left": `${100 * start}%`, width: `${100 * length}%` };
  return element("div", { class: `track ${className}` }, element("div", { class: "bar", style }));
}

/** The text, with each match of a named group in a span whose class is that name. */
export function painted(text, pattern) {
  const nodes = document.createDocumentFragment();
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    nodes.append(text.slice(end, match.index), element("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  nodes.append(text.slice(end));
  return nodes;
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      node.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      Object.entries(value).forEach(([property, setting]) => node.style.setProperty(property, setting));
    } else if (value !== undefined) {
      node.setAttribute(name, value);
    }
  }
  children.flat(Infinity).filter(Boolean).forEach((child) => node.append(child));
  return node;
}
