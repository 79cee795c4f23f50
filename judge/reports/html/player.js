const LARGEST_LETTER = 13;
const SMALLEST_LETTER = 5;
const LETTER_WIDTH = 0.61; // As a share of its size.

function playerView({ frames: packed, mayGoOn }) {
  const texts = [];
  for (const [, text, stacked] of packed) texts.push(stacked ? `${texts.at(-1)}\n${text}` : text);
  const height = Math.max(...texts.map((text) => text.split("\n").length));
  const width = longest(texts[0].split("\n")).length;
  const last = packed.length - 1;
  let timer = null;

  const caption = el("p", { class: "caption" });
  const screen = pre();
  const slider = el("input", { type: "range", min: 0, max: last, value: 0, "aria-label": "Frame", oninput: () => step(0) });
  const speed = el("select", { "aria-label": "Frames a second" }, [2, 4, 8, 15, 30].map((rate) => el("option", { value: rate }, `${rate}/s`)));
  const toggle = el("button", { onclick: () => (timer ? pause() : play()) }, "Play");
  speed.value = 8;

  function show(number) {
    slider.value = number;
    const at = +slider.value;
    caption.textContent = packed[at][0] || `frame ${at}`;
    // A steady height keeps the page from jumping.
    const lines = texts[at].split("\n").length;
    screen.textContent = texts[at] + "\n".repeat(height + 1 - lines);
    if (packed[at][2]) screen.scrollTop = (screen.scrollHeight * lines) / height + 20 - screen.clientHeight;
  }
  function pause() {
    clearTimeout(timer);
    timer = null;
    toggle.textContent = "Play";
  }
  function play() {
    show(+slider.value === last ? 0 : +slider.value + 1);
    toggle.textContent = "Pause";
    timer = setTimeout(() => (+slider.value < last && screen.isConnected ? play() : pause()), 1000 / speed.value);
  }
  function step(by) {
    pause();
    show(+slider.value + by);
  }
  const stepper = (label, sign, by) => el("button", { "aria-label": label, onclick: () => step(by) }, sign);
  show(0);
  const tools = [toggle, stepper("Previous frame", "←", -1), stepper("Next frame", "→", 1), slider, speed];
  // The letters shrink until the first frame fits. If it is still too wide, its middle is shown.
  whenLaidOut(screen, () => {
    const fitting = (screen.clientWidth - 26) / (width * LETTER_WIDTH);
    const size = Math.max(SMALLEST_LETTER, Math.min(fitting, LARGEST_LETTER));
    screen.style.fontSize = `${size}px`;
    screen.scrollLeft = ((size - fitting) * width * LETTER_WIDTH) / 2;
  });
  const remark = mayGoOn && el("p", { class: "faint" }, `These are the first ${packed.length} frames. \`judge play\` goes on from there.`);
  return el("div", { class: "player" }, titled("frames", null, el("div", { class: "tools" }, tools), caption, screen, remark));
}
