// Inputs, outputs and commands, with buttons that give their exact text.
const SHOWN_LINES = 500;
const SHOWN_LETTERS = 50_000;
const INVISIBLE = /([^\P{C}\n\t]|[\p{Zl}\p{Zp}])/u;

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that is served without https has only this older way.
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return isCopied;
  }
}

function copyButton(what, text, label = "Copy") {
  async function onclick() {
    button.textContent = (await copy(text)) ? "Copied" : "The browser refused";
    setTimeout(() => (button.textContent = label), 1500);
  }
  const button = el("button", { "aria-label": `${label}: ${what}`, onclick }, label);
  return button;
}

function saveButton(what, bytes) {
  function onclick() {
    const href = URL.createObjectURL(new Blob([bytes]));
    el("a", { href, download: `${what}.txt` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return el("button", { "aria-label": `Save: ${what}`, onclick }, "Save");
}

// Spells out what would not show as itself, such as a carriage return or a direction mark.
function visible(text) {
  const spelled = (letter) => {
    const code = letter.codePointAt(0).toString(16);
    return letter === "\r" ? "\\r" : code.length <= 2 ? `\\x${code.padStart(2, 0)}` : `\\u${code.padStart(4, 0)}`;
  };
  return text.split(INVISIBLE).map((piece, at) => (at % 2 ? el("span", { class: "faint" }, spelled(piece)) : piece));
}

const titled = (title, buttons, ...content) =>
  el("section", { class: "text", "aria-label": title }, el("header", {}, el("h3", {}, title), buttons), content);

function quotedView(title, text, buttons, remark) {
  const start = text.slice(0, SHOWN_LETTERS).split("\n", SHOWN_LINES).join("\n");
  const isLonger = text.length > start.length + 1;
  return titled(title, buttons,
    pre(text ? visible(start) : el("span", { class: "faint" }, "(empty)")),
    isLonger && el("p", { class: "faint" }, "Only the start is shown here. The buttons give all of it."),
    remark && el("p", { class: "note" }, remark));
}

// Shows a text from its end, where an exception or the last exchange is.
function endView(title, text) {
  const view = quotedView(title, text, copyButton(title, text)), box = view.querySelector("pre");
  box.classList.add("wraps");
  whenLaidOut(box, () => (box.scrollTop = box.scrollHeight));
  return view;
}

function exactText(bytes) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}

async function storedTextView(title, stored) {
  if (!stored) return titled(title, null, el("p", { class: "note" }, "It is left out of this page."));
  const [number, isWhole] = stored, bytes = await storedBytes(number);
  const text = exactText(bytes), shown = text ?? new TextDecoder().decode(bytes);
  if (!isWhole) return quotedView(title, shown, copyButton(title, shown, "Copy this part"), "This is only its start. The rest is left out of this page.");
  if (text === null) return quotedView(title, shown, saveButton(title, bytes), "It has bytes that are not text, so it can be saved but not copied.");
  return quotedView(title, text, [copyButton(title, text), saveButton(title, bytes)]);
}

function commandView(title, ...pieces) {
  const command = pieces.filter(Boolean).join(" ");
  return titled(title, copyButton(title, command), el("pre", { class: "wraps" }, command));
}
