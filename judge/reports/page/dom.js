"use strict";
// Strings become text nodes, so nothing that a user wrote is ever read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}
const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const scrolling = (child) => el("div", { class: "scroll", tabindex: 0 }, child);
const pre = (...children) => el("pre", { tabindex: 0 }, children);

function duration(ms) {
  if (ms >= 999.5) return `${+(ms / 1000).toPrecision(3)}s`;
  return `${ms < 9.95 ? +ms.toFixed(ms < 1 ? 2 : 1) : Math.round(ms)}ms`;
}
