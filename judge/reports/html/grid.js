// A table that draws only the cells near the view, keeps its headers in view, and is one tab stop.
const ROW_HEIGHT = 34;
const SPARE_ROWS = 25;
const SPARE_WIDTH = 600;
const TAIL = 8;

const ruler = document.createElement("canvas").getContext("2d");
function widthOf(text, most = 420) {
  ruler.font = "600 15px system-ui, sans-serif";
  return Math.min(Math.ceil(ruler.measureText(text).width) + 26, most);
}
const longest = (texts) => texts.reduce((a, b) => (b.length > a.length ? b : a), "");

// A name is shortened in its middle, because names that differ often do so only at the end.
function nameView(name, suffix = "") {
  const letters = [...name], tail = letters.length > 2 * TAIL ? letters.splice(-TAIL).join("") : "";
  return [el("span", { class: "head" }, letters.join("")), el("span", { class: "tail" }, tail, suffix && el("small", {}, suffix))];
}

// Makes the children of `parent` those for the numbers in `wanted`, and keeps the ones it has.
function keepOnly(parent, drawn, wanted, make) {
  const keep = new Set(wanted);
  for (const [number, node] of drawn) {
    if (keep.has(number)) continue;
    node.remove();
    drawn.delete(number);
  }
  let next = null;
  for (const number of [...keep].sort((a, b) => b - a)) {
    if (!drawn.has(number)) drawn.set(number, parent.insertBefore(make(number), next));
    next = drawn.get(number);
  }
}

const between = (from, to) => Array.from({ length: Math.max(to - from + 1, 0) }, (_, at) => from + at);
const within = (number, last) => Math.max(0, Math.min(number, last));

// A column, and what `cellAt(row, column)` gives, is { content, href, kind, title }.
// A column also has a `width`, and may be `right`-aligned or `sorted`. Row 0 is the header.
function gridView({ label, kind = "", columns, rowCount, cellAt }) {
  const starts = [0];
  for (const { width } of columns) starts.push(starts.at(-1) + width);
  const firstWidth = `min(${columns[0].width}px, 44vw)`;
  const table = el("table", { role: "grid", "aria-label": label, "aria-rowcount": rowCount + 1, "aria-colcount": columns.length });
  table.style.setProperty("--columns", `${firstWidth} ${columns.slice(1).map(({ width }) => `minmax(${width}px, ${width}fr)`).join(" ")}`);
  table.style.minWidth = `calc(${firstWidth} + ${starts.at(-1) - starts[1]}px)`;
  table.style.height = `${(rowCount + 1) * ROW_HEIGHT}px`;
  const frame = el("div", { class: `grid ${kind}`, tabindex: -1, onscroll: draw, onkeydown, onfocusin }, table);
  const rows = new Map();
  let active = { row: Math.min(1, rowCount), column: 0 };
  const activeCell = () => rows.get(active.row).drawnCells.get(active.column);

  function makeRow(row) {
    const node = el("tr", { role: "row", "aria-rowindex": row + 1, class: row ? "" : "header" });
    node.style.top = `${row * ROW_HEIGHT}px`;
    node.drawnCells = new Map();
    return node;
  }
  function makeCell(row, column) {
    const { content, href, kind = "", title, sorted } = row ? cellAt(row - 1, column) : columns[column];
    const role = !row ? "columnheader" : column ? "gridcell" : "rowheader";
    const classes = `${kind} ${columns[column].right ? "right" : ""}`.trim();
    const node = el(role === "gridcell" ? "td" : "th",
      { role, title, class: classes, tabindex: -1, "aria-colindex": column + 1, "aria-sort": sorted },
      el(href ? "a" : "div", { href, tabindex: href && -1 }, content));
    node.style.gridColumn = column + 1;
    return node;
  }
  function draw() {
    const top = Math.floor(frame.scrollTop / ROW_HEIGHT), left = frame.scrollLeft;
    const near = between(within(top - SPARE_ROWS, rowCount), within(top + Math.ceil(innerHeight / ROW_HEIGHT) + SPARE_ROWS, rowCount));
    const shown = between(0, columns.length - 1).filter((at) =>
      starts[at + 1] > left - SPARE_WIDTH && starts[at] < left + innerWidth + SPARE_WIDTH);
    keepOnly(table, rows, [0, active.row, ...near], makeRow);
    for (const [row, node] of rows) keepOnly(node, node.drawnCells, [0, active.column, ...shown], (column) => makeCell(row, column));
    activeCell().tabIndex = 0;
  }
  function activate(row, column) {
    activeCell().tabIndex = -1;
    active = { row: within(row, rowCount), column: within(column, columns.length - 1) };
    draw();
  }
  function onfocusin({ target }) {
    const cell = target.closest("td, th");
    if (cell) activate(cell.parentNode.getAttribute("aria-rowindex") - 1, cell.getAttribute("aria-colindex") - 1);
  }
  function reveal() {
    const cell = activeCell(), side = cell.parentNode.firstChild.offsetWidth, top = active.row * ROW_HEIGHT;
    const nearest = (now, low, high) => Math.min(Math.max(now, low), high);
    if (active.row) frame.scrollTop = nearest(frame.scrollTop, top + ROW_HEIGHT - frame.clientHeight, top - ROW_HEIGHT);
    frame.scrollLeft = active.column && nearest(frame.scrollLeft, cell.offsetLeft + cell.offsetWidth - frame.clientWidth, cell.offsetLeft - side);
    const box = cell.getBoundingClientRect();
    scrollBy(0, Math.min(box.top, Math.max(box.bottom - innerHeight, 0)));
  }
  function onkeydown(event) {
    const { row, column } = active, page = Math.floor(frame.clientHeight / ROW_HEIGHT) - 1;
    const to = {
      ArrowUp: [row - 1, column], ArrowDown: [row + 1, column], ArrowLeft: [row, column - 1], ArrowRight: [row, column + 1],
      PageUp: [row - page, column], PageDown: [row + page, column],
      Home: [event.ctrlKey ? 0 : row, 0], End: [event.ctrlKey ? rowCount : row, columns.length],
    }[event.key];
    if (event.altKey || event.metaKey) return;
    if (to) {
      activate(...to);
      activeCell().focus({ preventScroll: true });
      reveal();
    } else if (event.key === "Enter" || event.key === " ") activeCell().querySelector("a")?.click();
    else return;
    event.preventDefault();
  }
  draw();
  return whenLaidOut(frame, draw);
}
