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
  return whenLaidOut(figure, () => put(picture, draw(picture.getBoundingClientRect().width)));
}
const label = (x, y, text, anchor, kind = "faint") => svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
// A label near an edge is moved inward, where it would be clipped.
const tickLabel = (x, y, text, width) => label(Math.min(Math.max(x, 5 * text.length), width - 5 * text.length), y, text, "middle");
const roundTime = (ms) => (ms >= 1000 ? `${+(ms / 1000).toPrecision(3)}s` : `${+ms.toPrecision(3)}ms`);
const stroke = (d, kind) => svg("path", { d, class: kind });

const mark = (index) => MARKS[index % MARKS.length];
const legendOf = (series) => el("div", { class: "tools" }, series.map(({ name }, index) =>
  el("span", { class: "legend" }, svg("svg", { width: 22, height: 12 }, stroke(`M0 6h20${mark(index)(10, 6)}`, `s${index % 6}`)), " ", name)));

// A median and a limit are each a number and the judge's words for it.
function stripPlot(caption, series, limits = []) {
  const band = 46, top = 16, bottom = top + band * series.length;
  const all = series.flatMap((one) => one.ms.concat(one.failed ?? []));
  return plot(caption, bottom + 22, (width) => {
    const x = logScale(all.concat(limits.map(([ms]) => ms)), 8, width - 8, 55);
    const axis = x.ticks.map((tick) => [stroke(`M${x(tick)} ${top}V${bottom}`, "rule"), tickLabel(x(tick), bottom + 15, roundTime(tick), width)]);
    const lines = limits.map(([limit]) => stroke(`M${x(limit)} ${top}V${bottom}`, "bad limit"));
    const most = [...limits].sort((a, b) => b[0] - a[0])[0];
    const strips = series.map(({ name, ms, failed = [], median }, index) => {
      const y = top + band * index + 27;
      const cloud = (times, mark) => [...new Set(times.map((time, at) => mark(Math.round(x(time)), y + ((at * 7) % 11) - 5)))].join("");
      return [
        stroke(cloud(ms, MARKS[0]), "s0 cloud"),
        stroke(cloud(failed, MARKS[1]), "bad"),
        stroke(`M${x(median[0])} ${y - 9}v18`, ""),
        label(0, y - 13, `${name}, median ${median[1]}`, "start", ""),
      ];
    });
    return [axis, lines, most && label(Math.max(x(most[0]), 80), 11, `limit ${most[1]}`, "end", "bad"), strips];
  });
}

function growthPlot({ series }) {
  const height = 340, left = 58, bottom = height - 24;
  const points = series.flatMap((one) => one.points.concat(one.line));
  return plot("CPU time without start-up, against size, on log-log axes: the slope of each line is the exponent", height, (width) => {
    const x = logScale(points.map(([size]) => size), left, width - 16, 65);
    const y = logScale(points.map(([, ms]) => ms), bottom, 10, 28);
    return [
      x.ticks.map((tick) => [stroke(`M${x(tick)} 10V${bottom}`, "rule"), tickLabel(x(tick), height - 8, tick.toLocaleString("en"), width)]),
      y.ticks.map((tick) => [stroke(`M${left} ${y(tick)}H${width - 16}`, "rule"), label(left - 6, y(tick) + 4, roundTime(tick), "end")]),
      series.map((one, index) => {
        const placed = (pairs) => pairs.map(([size, ms]) => [x(size), y(ms)]);
        return [
          stroke(`M${placed(one.line).join("L")}`, `s${index % 6} fitted`),
          stroke(placed(one.points).map((place) => mark(index)(...place)).join(""), `s${index % 6} measured`),
        ];
      }),
    ];
  }, legendOf(series));
}

// Each series has a share of the best known score for each case. It has none where it failed.
function scoresPlot(series, cases) {
  const height = 280, left = 58, top = 10, bottom = height - 24;
  const lowest = series.flatMap(({ shares }) => shares.filter(isContent)).reduce((a, b) => Math.min(a, b));
  const step = [0.0002, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2].find((one) => 5 * one >= 1 - lowest);
  const steps = Math.max(Math.ceil((1 - lowest) / step), 1);
  const y = (share) => Math.round(top + ((bottom - top - 6) * (1 - share)) / (steps * step));
  return plot("Score on each case, where 100% is the best known. A run with no score has no mark.", height, (width) => {
    const x = (at) => Math.round(10 * (left + ((width - left) * (at + 0.5)) / cases.length)) / 10;
    const every = Math.ceil((cases.length * Math.min(9 * longest(cases).length + 20, 160)) / (width - left));
    return [
      between(0, steps).map((at) => 1 - at * step).map((tick) =>
        [stroke(`M${left} ${y(tick)}H${width}`, "rule"), label(left - 6, y(tick) + 4, `${+(100 * tick).toFixed(2)}%`, "end")]),
      cases.map((name, at) => at % every === Math.floor((every - 1) / 2) && tickLabel(x(at), height - 6, name.length > 16 ? `…${name.slice(-15)}` : name, width)),
      series.map(({ shares }, index) =>
        stroke(shares.map((share, at) => (isContent(share) ? mark(index)(x(at), y(share)) : "")).join(""), `s${index % 6} scores`)),
    ];
  }, legendOf(series));
}
