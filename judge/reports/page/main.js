const spans = (line) => line.map(([text, style]) => (style ? el("span", { class: style }, text) : text));
const paragraphs = (kind) => ({ lines }) => el("div", { class: kind }, lines.map((line) => el("p", {}, spans(line))));

function tableView({ headers, rows, right }) {
  const cell = (tag) => (content, at) => el(tag, { class: right.includes(at) ? "right" : "" }, content);
  return scrolling(el("table", {},
    el("thead", {}, el("tr", {}, headers.map(cell("th")))),
    el("tbody", {}, rows.map((row) => el("tr", {}, row.map(spans).map(cell("td")))))));
}

const VIEWS = {
  outcome: paragraphs("outcome"),
  prose: paragraphs("prose"),
  heading: ({ text }) => el("h2", {}, text),
  listing: ({ lines }) => lines.length > 0 && pre(lines.map((line) => [spans(line), "\n"])),
  table: tableView,
  matrix: matrixView,
  samples: ({ series }) => stripPlot("CPU time in each round: ○ a sample, | the median", series),
  growth: growthPlot,
};
const items = JSON.parse(document.getElementById("data").textContent);
document.body.append(el("main", {}, el("h1", {}, document.title), items.map((item) => VIEWS[item.type](item))));
