// The view is kept in the address, after the #, so that links, reloading and Back all work.
const NO_RUN = { run: null, runCase: null, runPart: null };
const NO_FOCUS = { solution: null, case: null, part: null, sort: null, solutions: null, cases: null };

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// A link to this view, with some changes. The run that is open is never carried over.
function link(changes = {}) {
  const entries = Object.entries({ ...address(), ...NO_RUN, ...changes });
  // A bare # would scroll to the top.
  return `#${new URLSearchParams(entries.filter(([, value]) => value)).toString() || "&"}`;
}

// A link to a run opens it over this view. Any other leads to a new view.
const linkTo = (target) => link(target.run ? target : { ...NO_FOCUS, ...target });

function go(href, replaces = false) {
  history[replaces ? "replaceState" : "pushState"](null, "", href);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

function onAddress(listener) {
  addEventListener("hashchange", listener);
  listener();
}

// A box whose text is kept in the address. Back undoes a whole search, and not one letter.
function searchBox(key, label) {
  const oninput = () => go(link({ [key]: box.value }), Boolean(address()[key]));
  const box = el("input", { type: "search", name: key, placeholder: label, "aria-label": label, oninput });
  return box;
}

// Finds a text anywhere in a name. A * stands for any letters.
function matcher(search = "") {
  const pattern = new RegExp(search.trim().replace(/[.+?^${}()|[\]\\]/g, "\\$&").replace(/\*+/g, ".*"), "i");
  return (name) => pattern.test(name);
}
