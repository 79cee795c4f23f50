"use strict";
// Strings become text nodes, so nothing that a user wrote is ever read as markup.
const isContent = (child) => child || child === 0;
const flat = (children) => [children].flat(Infinity).filter(isContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (isContent(value)) node.setAttribute(name, value);
  }
  for (const child of flat(children)) node.append(child);
  return node;
}
const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const scrolling = (child) => el("div", { class: "scroll", tabindex: 0 }, child);
const pre = (...children) => el("pre", { tabindex: 0 }, children);
const put = (node, ...children) => node.replaceChildren(...flat(children));
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function spans(line) {
  return line.map(([text, style]) =>
    style === "mark" ? el("mark", {}, text) : style ? el("span", { class: style }, text) : text);
}

// Calls `action` once the node has its place on the page, and again whenever its width changes.
function whenLaidOut(node, action) {
  let width = 0;
  new ResizeObserver(() => {
    if (!node.clientWidth || node.offsetWidth === width) return;
    width = node.offsetWidth;
    requestAnimationFrame(action);
  }).observe(node);
  return node;
}
