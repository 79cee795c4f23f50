// The table of problems, and under it the one that the address names.
const SEARCHABLE_FROM = 10;

function problemsView({ table, problems, showsFailure }) {
  if (!problems.length) return null;
  for (const { solutions, rows } of problems) {
    solutions.forEach((solution, column) => (solution.column = column));
    for (const row of rows) row.cells = row.cells.map((cell) => cell && runOf(cell));
  }
  const [list, place] = [el("div"), el("div")];
  const search = problems.length > SEARCHABLE_FROM && searchBox("problems", "Find a problem");
  let before = null, shown = null;

  function drawList(wanted) {
    const isWanted = matcher(wanted), isShown = (_, at) => (problems[at] ? isWanted(problems[at].heading) : !wanted);
    const links = problems.map(({ name }) => ({ 0: { problem: name, problems: wanted, failures: null } }));
    if (search && search.value !== (wanted ?? "")) search.value = wanted ?? "";
    put(list, tableView({ ...table, rows: table.rows.filter(isShown), links: links.filter(isShown) }, "problems"));
  }

  function draw() {
    const view = address(), changed = (...keys) => !before || keys.some((key) => view[key] !== before[key]);
    const problem = problems.find(({ name }) => name === view.problem) ?? problems.find(({ ok }) => !ok) ?? problems[0];
    const isNewPlace = changed("problem", "solution", "case", "part");
    const isNewView = isNewPlace || changed("solutions", "cases", "failures", "sort");
    const header = changed("sort") && document.activeElement.closest("[role=columnheader]")?.getAttribute("aria-colindex");
    if (table && changed("problems")) drawList(view.problems);
    if (changed("problem")) put(place, (shown = problemView(problem, showsFailure)).section);
    if (isNewView) shown.draw(view);
    showRun(problem, !isNewView);
    if (before && isNewPlace) {
      shown.title.focus({ preventScroll: true });
      shown.title.scrollIntoView({ block: "start" });
    } else if (header) place.querySelector(`[role=columnheader][aria-colindex="${header}"]`)?.focus();
    before = view;
  }
  onAddress(draw);
  return [search && el("div", { class: "tools" }, search), list, place];
}
