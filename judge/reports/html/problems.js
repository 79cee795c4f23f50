// The table of problems, and under it the one that the address names.
const SEARCHABLE_FROM = 10;

function hasAll(problem, view) {
  const lacks = [
    view.problem && view.problem !== problem.name,
    view.solution && !solutionNamed(problem, view.solution),
    view.case && !rowNamed(problem, view.case, view.part),
    view.run && !findRun(problem, view),
  ];
  return !lacks.some(Boolean);
}

function problemsView({ table, problems, showsFailure, isFullest }) {
  if (!problems.length) return null;
  for (const problem of problems) {
    const { solutions, rows } = Object.assign(problem, { isFullest });
    solutions.forEach((solution, column) => (solution.column = column));
    for (const row of rows) row.cells = row.cells.map((cell, at) => cell && { ...runOf(cell), ...scoreOf(row.scores?.[at]) });
  }
  const [list, place] = [el("div"), el("div")];
  const notice = el("p", { class: "note prose", role: "alert" }, "This report does not have what the link names.");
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
    notice.hidden = hasAll(problem, view);
    if (isNewPlace && (before || (notice.hidden && (view.problem || view.solution || view.case)))) {
      requestAnimationFrame(() => {
        if (!view.run) shown.title.focus({ preventScroll: true });
        shown.title.scrollIntoView({ block: "start" });
      });
    } else if (header) place.querySelector(`[role=columnheader][aria-colindex="${header}"]`)?.focus();
    before = view;
  }
  onAddress(draw);
  return [notice, search && el("div", { class: "tools" }, search), list, place];
}
