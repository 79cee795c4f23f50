// The blocks that the terminal shows too.
const paragraphs = (kind) => ({ lines }) => el("div", { class: kind }, lines.map((line) => el("p", {}, spans(line))));
const textOf = (line) => line.map(([text]) => text).join("");

// `links` has, for each row, the targets of some of its columns.
function tableView({ headers, rows, right, links = [] }, label = headers[0]) {
  const columns = headers.map((header, at) => ({
    content: header,
    right: right.includes(at),
    width: Math.max(widthOf(header), widthOf(longest(rows.map((row) => textOf(row[at]))), at && headers.length > 5 ? 200 : 400)),
  }));
  function cellAt(row, column) {
    const line = rows[row][column], target = links[row]?.[column];
    const isName = !column && line.length === 1 && !line[0][1];
    const content = isName ? nameView(textOf(line)) : el("span", { class: "head" }, spans(line));
    return { content, href: target && linkTo(target), kind: target && "link", title: textOf(line) };
  }
  return gridView({ label, kind: links.length ? "short" : "", columns, rowCount: rows.length, cellAt });
}

const BLOCKS = {
  outcome: paragraphs("outcome"),
  prose: paragraphs("prose"),
  heading: ({ text }) => el("h2", {}, text),
  listing: ({ lines }) => lines.length > 0 && pre(lines.map((line) => [spans(line), "\n"])),
  table: (table) => tableView(table),
  folded: ({ title, item }) => el("details", {}, el("summary", { class: "note" }, title), blockView(item)),
  samples: ({ series }) => stripPlot("CPU time in each round: ○ a sample, | the median", series),
  growth: growthPlot,
};
const blockView = (item) => BLOCKS[item.type](item);
