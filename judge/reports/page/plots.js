const MARKS = [
  (x, y) => `M${x - 3} ${y}a3 3 0 1 0 6 0a3 3 0 1 0-6 0`,
  (x, y) => `M${x - 3} ${y - 3}l6 6m0-6l-6 6`,
  (x, y) => `M${x - 3} ${y - 3}h6v6h-6z`,
  (x, y) => `M${x} ${y - 4}l4 7h-8z`,
  (x, y) => `M${x} ${y - 4}l4 4l-4 4l-4-4z`,
];

// A logarithmic scale onto [from, to], with round ticks at least `gap` pixels apart.
function logScale(values, from, to, gap) {
  const log = (value) => Math.log10(Math.max(value, 0.01));
  const low = log(values.reduce((a, b) => Math.min(a, b))) - 0.08;
  const high = log(values.reduce((a, b) => Math.max(a, b))) + 0.08;
  const scale = (value) => Math.round(10 * (from + ((to - from) * (log(value) - low)) / (high - low))) / 10;
  const perDecade = Math.abs(to - from) / (high - low);
  const steps = perDecade > 8 * gap ? [1, 1.5, 2, 3, 4, 5, 6, 8] : perDecade > 3.3 * gap ? [1, 2, 5] : [1];
  scale.ticks = [];
  for (let power = Math.floor(low); power <= high; power += Math.ceil(gap / perDecade)) {
    scale.ticks.push(...steps.map((step) => step * 10 ** power).filter((tick) => log(tick) >= low && log(tick) <= high));
  }
  return scale;
}

// Drawn again for each width, so that text keeps its size on a phone.
function plot(caption, height, draw, legend) {
  const picture = svg("svg", { role: "img", "aria-label": caption, width: "100%", height });
  const figure = el("figure", {}, el("figcaption", {}, caption), picture, legend);
  new ResizeObserver(([entry]) => picture.replaceChildren(svg("g", {}, draw(entry.contentRect.width)))).observe(figure);
  return figure;
}
const label = (x, y, text, anchor, kind = "faint") => svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
const stroke = (d, kind) => svg("path", { d, class: kind });

function stripPlot(caption, series, limits = []) {
  const band = 46, top = 16, bottom = top + band * series.length;
  const all = series.flatMap((one) => one.ms.concat(one.failed ?? []));
  return plot(caption, bottom + 22, (width) => {
    const x = logScale(all.concat(limits), 8, width - 8, 55);
    const axis = x.ticks.map((tick) => [stroke(`M${x(tick)} ${top}V${bottom}`, "grid"), label(x(tick), bottom + 15, duration(tick), "middle")]);
    const lines = limits.map((limit) => stroke(`M${x(limit)} ${top}V${bottom}`, "bad limit"));
    const most = Math.max(...limits);
    const strips = series.map(({ name, ms, failed = [] }, index) => {
      const y = top + band * index + 27;
      const cloud = (times, mark) => [...new Set(times.map((time, at) => mark(Math.round(x(time)), y + ((at * 7) % 11) - 5)))].join("");
      const sorted = ms.concat(failed).sort((a, b) => a - b);
      const median = sorted[sorted.length >> 1];
      return [
        stroke(cloud(ms, MARKS[0]), "s0 cloud"),
        stroke(cloud(failed, MARKS[1]), "bad"),
        stroke(`M${x(median)} ${y - 9}v18`, ""),
        label(0, y - 13, `${name}, median ${duration(median)}`, "start", ""),
      ];
    });
    return [axis, lines, limits.length > 0 && label(x(most), 11, `limit ${duration(most)}`, "end", "bad"), strips];
  });
}

function growthPlot({ series }) {
  const height = 340, left = 52, bottom = height - 24;
  const points = series.flatMap((one) => one.points);
  const mark = (index) => MARKS[index % MARKS.length];
  const legend = el("div", { class: "tools" }, series.map(({ name }, index) =>
    svg("svg", { width: 30 + 7.5 * name.length, height: 18, role: "img", "aria-label": name },
      stroke(`M0 9h20${mark(index)(10, 9)}`, `s${index % 6}`), label(26, 13, name, "start", ""))));
  return plot("Median CPU time against size, on log-log axes: the slope is the exponent", height, (width) => {
    const x = logScale(points.map(([size]) => size), left, width - 16, 65);
    const y = logScale(points.map(([, ms]) => ms), bottom, 10, 28);
    return [
      x.ticks.map((tick) => [stroke(`M${x(tick)} 10V${bottom}`, "grid"), label(x(tick), height - 8, tick.toLocaleString(), "middle")]),
      y.ticks.map((tick) => [stroke(`M${left} ${y(tick)}H${width - 16}`, "grid"), label(left - 6, y(tick) + 4, duration(tick), "end")]),
      series.map((one, index) => {
        const places = one.points.map(([size, ms]) => [x(size), y(ms)]);
        return stroke(`M${places.join("L")}${places.map((place) => mark(index)(...place)).join("")}`, `s${index % 6}`);
      }),
    ];
  }, legend);
}
