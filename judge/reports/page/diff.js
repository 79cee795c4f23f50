// Side by side. Lines are paired by their distance from each side's first difference.
function diffView({ sides, grid }) {
  const pieces = (line) => (grid ? [...line] : line.match(/\s+|\S+/g) || []);
  const panel = (own, other, kind) => {
    const rows = own.lines.map((line, index) => {
      const number = own.first + index;
      let cells = line;
      if (own.at && other.at) {
        const theirs = pieces(other.lines[number - own.at + other.at - other.first] ?? "");
        cells = pieces(line).map((piece, at) =>
          number < own.at || piece === theirs[at] ? piece : el("mark", {}, piece));
      } else if (number === own.at) cells = el("mark", {}, line);
      return el("tr", {}, el("td", {}, number), el("td", {}, cells));
    });
    if (own.at > own.total) {
      const note = own.total ? "(end of output)" : "(nothing)";
      rows.push(el("tr", {}, el("td"), el("td", { class: "faint" }, note)));
    }
    const extent = own.lines.length < own.total ? ` (${own.total.toLocaleString()} lines in all)` : "";
    return el("div", { class: kind }, el("h3", {}, own.label + extent), scrolling(el("table", {}, el("tbody", {}, rows))));
  };
  return el("div", { class: "diff" }, panel(sides[0], sides[1], "wanted"), panel(sides[1], sides[0], "got"));
}
