// Expected and actual, side by side. The judge has chosen the marks, and both open at the first one.
function diffView(sides) {
  function panel({ label, first, total, lines, at: [line, column] }, kind) {
    const rows = lines.map((pieces, index) =>
      el("tr", {}, el("th", { scope: "row" }, first + index <= total && first + index), el("td", {}, spans(pieces))));
    const box = scrolling(el("table", {}, el("tbody", {}, rows)));
    whenLaidOut(box, () => rows[line - first] && scrollTo(box, rows[line - first], column));
    return el("div", { class: kind }, el("h3", {}, label), box);
  }
  function scrollTo(box, row, column) {
    view.classList.toggle("stacked", view.firstChild.offsetTop !== view.lastChild.offsetTop);
    const text = document.createRange();
    text.selectNodeContents(row.lastChild);
    const line = text.getBoundingClientRect(), frame = box.getBoundingClientRect();
    const share = Math.min(column / (row.lastChild.textContent.length || 1), 1);
    const x = (row.querySelector("mark")?.getBoundingClientRect().left ?? line.left + share * line.width) - frame.left + box.scrollLeft;
    const y = row.getBoundingClientRect().bottom - frame.top + box.scrollTop;
    box.scrollLeft = x > box.clientWidth - 60 ? x - box.clientWidth / 2 : 0;
    box.scrollTop = y > box.clientHeight - 20 ? y - box.clientHeight / 2 : 0;
  }
  const view = el("div", { class: "diff" }, panel(sides[0], "wanted"), panel(sides[1], "got"));
  return view;
}
