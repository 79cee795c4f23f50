const ROWS_AT_ONCE = 200;
const SIGNS = { good: "✓", bad: "✗", note: "!", faint: "–", "": "=" };
const isFailure = (cell) => cell && (cell[1] === "bad" || cell[1] === "note");
const rowTitle = (row) => row.case + (row.part ? ` part ${row.part}` : "");
const verdictView = ([verdict, style]) => el("span", { class: style }, `${SIGNS[style]} ${verdict}`);

function openCell(matrix, row, column) {
  const [, style, ms, kib, details] = row.cells[column];
  const section = (title, text) => text !== undefined && [el("h3", {}, title), pre(text || "(empty)")];
  const facts = [
    style === "note" && "as declared",
    ms !== null && `${duration(ms)} of ${duration(row.limit)}, ${(kib / 1024).toFixed(1)}MB`,
    row.place,
    row.brief && "texts are cut short, to keep this page small",
  ];
  const dialog = el(
    "dialog",
    {
      "aria-label": `${matrix.solutions[column]} on ${rowTitle(row)}`,
      onclose: () => dialog.remove(),
    },
    el("button", { class: "close", onclick: () => dialog.close() }, "Close"),
    el("h2", {}, verdictView(row.cells[column]), ` ${matrix.solutions[column]} on ${rowTitle(row)}`),
    el("p", { class: "faint" }, facts.filter(Boolean).join(" · ")),
    details.message && (details.message.includes("\n") ? pre(details.message) : el("p", {}, details.message)),
    section("why", details.why),
    details.diff ? diffView(details.diff) : section("output", details.output),
    section("taken from the line", details.taken),
    section("the end of the conversation", details.conversation),
    section("standard error", details.stderr),
    section("input", row.input),
    Object.hasOwn(matrix.animations, row.case) && playerView(matrix.animations[row.case]),
    section("run it again", details.again),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function matrixView(matrix) {
  let column = -1, descending = false, shown = ROWS_AT_ONCE;
  const hasParts = matrix.rows.some((row) => row.part);
  const body = el("tbody");
  const restart = () => { shown = ROWS_AT_ONCE; draw(); };
  const failuresOnly = el("input", { type: "checkbox", onchange: restart });
  const search = el("input", { type: "search", placeholder: "Find a case", "aria-label": "Find a case", oninput: restart });
  const tally = el("span", { class: "faint", role: "status" });
  const more = el("button", { onclick: () => { shown += 5 * ROWS_AT_ONCE; draw(); } }, "Show more");

  const header = (title, own) =>
    el("th", { scope: "col" }, el("button", {
      onclick: (event) => {
        descending = column === own ? !descending : own >= 0;
        column = own;
        for (const other of headers) other.removeAttribute("aria-sort");
        event.currentTarget.parentNode.setAttribute("aria-sort", descending ? "descending" : "ascending");
        restart();
      },
    }, title));
  const headers = [header(hasParts ? "case, part" : "case", -1), ...matrix.solutions.map(header)];

  function cellView(row, cell, at) {
    if (!cell) return el("td");
    const time = cell[2] !== null && el("small", {}, " ", duration(cell[2]));
    return el("td", { class: `is-${cell[1]}` }, el("button", { onclick: () => openCell(matrix, row, at) }, verdictView(cell), time));
  }
  function draw() {
    const wanted = search.value.toLowerCase();
    const rows = matrix.rows.filter((row) =>
      row.case.toLowerCase().includes(wanted) && (!failuresOnly.checked || row.cells.some(isFailure)));
    // By a solution: its failures first, and then its slowest runs.
    const weight = (row) => (isFailure(row.cells[column]) ? 1e12 : 0) + (row.cells[column]?.[2] ?? -1);
    if (column >= 0) rows.sort((a, b) => weight(a) - weight(b));
    if (descending) rows.reverse();
    body.replaceChildren(...rows.slice(0, shown).map((row) =>
      el("tr", {},
        el("th", { scope: "row", title: rowTitle(row) }, row.case, row.part && el("small", {}, ` part ${row.part}`)),
        row.cells.map((cell, at) => cellView(row, cell, at)))));
    tally.textContent = `${Math.min(shown, rows.length).toLocaleString()} of ${matrix.rows.length.toLocaleString()} rows`;
    more.hidden = rows.length <= shown;
  }
  draw();

  const series = matrix.solutions.map((name, at) => {
    const cells = matrix.rows.map((row) => row.cells[at]).filter((cell) => cell && cell[2] !== null);
    const times = (failed) => cells.filter((cell) => isFailure(cell) === failed).map((cell) => cell[2]);
    return { name, ms: times(false), failed: times(true) };
  }).filter((one) => one.ms.length + one.failed.length);
  const limits = [...new Set(matrix.rows.map((row) => row.limit))];
  return el("section", { class: "matrix", "aria-label": `Results of ${matrix.name}` },
    el("div", { class: "tools" }, el("label", {}, failuresOnly, " Failures only"), search, tally),
    scrolling(el("table", {}, el("thead", {}, el("tr", {}, headers)), body)),
    el("div", { class: "tools" }, more),
    series.length > 0 && stripPlot("CPU time of each run: ○ passed, × failed, | the median", series, limits));
}
