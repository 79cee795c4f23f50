function playerView(packed) {
  const texts = [];
  for (const [, text, stacked] of packed) texts.push(stacked ? `${texts.at(-1)}\n${text}` : text);
  const height = Math.max(...texts.map((text) => text.split("\n").length));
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
    screen.textContent = texts[at] + "\n".repeat(height + 1 - texts[at].split("\n").length);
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
  return el("div", { class: "player" }, el("h3", {}, "frames"), el("div", { class: "tools" }, tools), caption, screen);
}
