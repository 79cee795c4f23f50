// One problem: all of its runs, or those of one solution, or those on one case.
const MOST_PLOTTED = 12;
const SORT_KEYS = {
  verdict: (run) => (run.style === "bad" ? 2 : +isFailure(run)),
  score: (run) => run.share ?? -1,
  time: (run) => run.ms ?? -1,
  memory: (run) => run.kib,
};

// The rows and the solutions that the address asks for.
function chosen(problem, view) {
  const solution = solutionNamed(problem, view.solution), row = solution ? undefined : rowNamed(problem, view.case, view.part);
  const isSolution = matcher(view.solutions), isCase = matcher(view.cases);
  let solutions = solution ? [solution] : problem.solutions.filter(({ name }) => isSolution(name));
  let rows = row ? [row] : problem.rows.filter((one) => isCase(rowTitle(one)));
  if (view.failures) {
    rows = rows.filter(({ cells }) => solutions.some(({ column }) => isFailure(cells[column])));
    // One that passes every case has still failed, if it is declared to be wrong.
    const hasFailed = ({ ok, column }) => (!ok && !view.cases && !row) || rows.some(({ cells }) => isFailure(cells[column]));
    solutions = solutions.filter(hasFailed);
  }
  return { solution, row, solutions, rows };
}

function tally(problem, { solution, row, solutions, rows }, failuresOnly) {
  const verdicts = new Map();
  for (const { cells } of rows) {
    for (const { column } of solutions) {
      const run = cells[column];
      if (run && (!failuresOnly || isFailure(run))) verdicts.set(run.verdict, (verdicts.get(run.verdict) ?? 0) + 1);
    }
  }
  const share = (some, all, noun) => (some.length < all.length ? `${some.length.toLocaleString("en")} of ` : "") + count(all.length, noun);
  const extent = [!solution && share(solutions, problem.solutions, "solution"), !row && share(rows, problem.rows, problem.rows[0].part ? "part" : "case")];
  const counts = [...verdicts].sort((a, b) => b[1] - a[1]).map(([verdict, times]) => `${times.toLocaleString("en")} ${verdict}`);
  return `${extent.filter(Boolean).join(", ")}: ${counts.join(", ") || "no runs"}`;
}

const caseCell = (row) => ({ content: nameView(row.case, partTitle(row)), href: linkTo(caseTarget(row)), kind: "link", title: rowTitle(row) });
const solutionCell = ({ name }) => ({ content: nameView(name), href: linkTo({ solution: name }), kind: "link", title: name });

function runCell(solution, row, ...extra) {
  const run = row.cells[solution.column];
  return { content: [verdictView(run), extra], href: linkTo(runTarget(solution, row)), kind: `is-${run.style}` };
}

function matrixView({ solutions, rows }) {
  const first = { content: "case", width: widthOf(longest(["case", ...rows.map(rowTitle)]), 300) };
  const scores = longest(rows.flatMap(({ cells }) => cells.map((run) => (run?.score ? ` ${run.score}*` : ""))));
  const width = widthOf(rows.some(({ part }) => part) ? "✓ RAN same run" : `✓ RAN${scores} 0.0ms`);
  const columns = [first, ...solutions.map((one) => ({ ...solutionCell(one), width: Math.max(width, widthOf(one.name, 190)) }))];
  function cellAt(at, column) {
    const row = rows[at], solution = solutions[column - 1];
    if (!solution) return caseCell(row);
    const run = row.cells[solution.column];
    return run ? runCell(solution, row, scoreView(run), el("small", {}, ` ${run.time}`)) : {};
  }
  return gridView({ label: "runs", columns, rowCount: rows.length, cellAt });
}

// The runs of one solution, or those on one case, in a list that can be sorted.
function runList({ solution, solutions, rows }, sort) {
  const pairs = rows.flatMap((row) => solutions.map((one) => ({ solution: one, row, run: row.cells[one.column] }))).filter(({ run }) => run);
  if (Object.hasOwn(SORT_KEYS, sort)) pairs.sort((a, b) => SORT_KEYS[sort](b.run) - SORT_KEYS[sort](a.run));
  const header = (content, key, sample) =>
    ({ content, href: link({ sort: key }), sorted: key && key === sort && "descending", width: widthOf(sample, 340), right: key && key !== "verdict" });
  const names = pairs.map((pair) => (solution ? rowTitle(pair.row) : pair.solution.name));
  const columns = [
    header(solution ? "case" : "solution", null, longest(["solution", ...names])),
    header("verdict", "verdict", "verdict▼"), header("time", "time", "same run"), header("memory", "memory", "memory▼"),
  ];
  const scores = pairs.map(({ run }) => (run.score ? `${run.score} (${run.percent})` : ""));
  if (scores.some(Boolean)) columns.push(header("score", "score", longest(scores)));
  function cellAt(at, column) {
    const pair = pairs[at], cell = runCell(pair.solution, pair.row);
    if (!column) return solution ? caseCell(pair.row) : solutionCell(pair.solution);
    return column === 1 ? cell : { ...cell, content: [pair.run.time, pair.run.memory, scores[at]][column - 2] };
  }
  return gridView({ label: "runs", columns, rowCount: pairs.length, cellAt });
}

function timesPlot({ solutions }, rows) {
  const series = solutions.filter(({ median }) => median).map(({ name, median, column }) => {
    const runs = rows.map(({ cells }) => cells[column]).filter((run) => isContent(run?.ms));
    const times = (failed) => runs.filter((run) => isFailure(run) === failed).map(({ ms }) => ms);
    return { name, median, ms: times(false), failed: times(true) };
  });
  const limits = [...new Map(rows.map(({ limit }) => limit))];
  return series.length > 0 && series.length <= MOST_PLOTTED && stripPlot("CPU time of each run: ○ passed, × failed, | the median", series, limits);
}

function scoresView({ objective }, { solutions, rows }) {
  const series = solutions.map(({ name, column }) => ({ name, shares: rows.map(({ cells }) => cells[column]?.share) }));
  const hasAny = series.some(({ shares }) => shares.some(isContent));
  return objective && hasAny && series.length <= MOST_PLOTTED && scoresPlot(series, rows.map(rowTitle));
}

function rankingView({ ranking }, { solutions }) {
  const names = new Set(solutions.map(({ name }) => name)), isShown = (_, at) => names.has(ranking.links[at][0].solution);
  return names.size > 0 && tableView({ ...ranking, rows: ranking.rows.filter(isShown), links: ranking.links.filter(isShown) }, "solutions");
}

function solutionLead(problem, solution) {
  const button = (target, text) => target && el("a", { class: "button", href: linkTo(target) }, text);
  return [
    solution.notes.map(blockView),
    el("div", { class: "tools" }, button(solution.firstFailure, "First failure"), button(solution.slowest, "Slowest case")),
    problem.command && commandView("run it again", problem.command, solution.words),
  ];
}

// A place for what must first be unpacked.
function later(makeContent) {
  const holder = el("div");
  makeContent().then((content) => put(holder, content));
  return holder;
}

async function caseTexts(problem, row) {
  const { input, expected, player, isWhole } = await rowViews(problem, row);
  return [input, expected, player, commandViews(problem, problem.everyone, row, isWhole)];
}

function failureView(problem) {
  const found = findRun(problem, problem.solutions.find(({ firstFailure }) => firstFailure)?.firstFailure ?? {});
  return found && el("article", {}, runTitle(found, "h2"), later(() => runView(problem, found)));
}

// Gives the problem's section, and the function that draws a view in it.
function problemView(problem, showsFailure) {
  const [title, lead, body] = [el("h2", { tabindex: -1 }), el("div"), el("div")];
  const boxes = { solutions: searchBox("solutions", "Find a solution"), cases: searchBox("cases", "Find a case") };
  const failuresOnly = el("input", { type: "checkbox", onchange: () => go(link({ failures: failuresOnly.checked && 1 })) });
  const status = el("span", { class: "faint", role: "status" });
  const tools = el("div", { class: "tools" }, boxes.solutions, boxes.cases, el("label", {}, failuresOnly, " Failures only"), status);

  function draw(view) {
    const shown = chosen(problem, view), { solution, row } = shown, isAll = !solution && !row;
    const hasRuns = shown.rows.length > 0 && shown.solutions.length > 0;
    for (const [key, box] of Object.entries(boxes)) if (box.value !== (view[key] ?? "")) box.value = view[key] ?? "";
    [boxes.solutions.hidden, boxes.cases.hidden, failuresOnly.checked] = [solution, row, view.failures].map(Boolean);
    status.textContent = tally(problem, shown, view.failures);
    put(title, isAll ? problem.heading : [el("a", { href: linkTo({}) }, problem.name), " › ", solution?.name ?? rowTitle(row)]);
    put(lead, solution ? solutionLead(problem, solution) : isAll && showsFailure && failureView(problem));
    put(body,
      isAll && [rankingView(problem, shown), problem.notes.map(blockView)],
      !row && scoresView(problem, shown),
      hasRuns && (isAll ? matrixView(shown) : runList(shown, view.sort)),
      isAll && problem.patterns.map(blockView),
      row ? later(() => caseTexts(problem, row)) : timesPlot(shown, problem.rows));
  }
  return { title, draw, section: el("section", { class: "problem" }, title, lead, tools, body) };
}
