// One run in full: its verdict, its difference, its texts, and the command that makes it again.
const SIGNS = { good: "✓", bad: "✗", note: "!", faint: "–", "": "=" };
const ONE_PAGE = "--report one.html";

const runOf = ([verdict, style, ms, time, kib, memory, details, output]) => ({ verdict, style, ms, time, kib, memory, details, output });
const scoreOf = (found) => found && { score: found[0], share: found[1], percent: found[2] };
const scoreView = ({ score, share }) => score && el(share === 1 ? "strong" : "span", {}, ` ${score}${share === 1 ? "*" : ""}`);
const isFailure = (run) => run?.style === "bad" || run?.style === "note";
const partTitle = (row) => (row.part ? ` part ${row.part}` : "");
const rowTitle = (row) => row.case + partTitle(row);
const verdictView = ({ verdict, style }) => el("span", { class: style }, `${SIGNS[style]} ${verdict}`);
const runTarget = (solution, row) => ({ run: solution.name, runCase: row.case, runPart: row.part });
const caseTarget = (row) => ({ case: row.case, part: row.part });
const rowNamed = (problem, name, part) => problem.rows.find((row) => row.case === name && (row.part ?? 0) === +(part ?? 0));
const solutionNamed = (problem, name) => problem.solutions.find((solution) => solution.name === name);

function findRun(problem, { run, runCase, runPart }) {
  const solution = solutionNamed(problem, run), row = rowNamed(problem, runCase, runPart);
  return solution && row?.cells[solution.column] ? { solution, row, run: row.cells[solution.column] } : null;
}

async function rowViews(problem, row) {
  const animation = await storedValue(row.frames);
  const input = row.isPersonal
    ? titled("input", null, el("p", { class: "faint" }, "A personal input is left out of reports. What a solution prints may still quote it."))
    : await storedTextView("input", row.input);
  const lacksPlayer = problem.hasVisualizer && !animation && !row.isPersonal;
  return {
    input,
    expected: "expected" in row && (await storedTextView(row.standard, row.expected)),
    player: animation ? playerView(animation) : lacksPlayer && titled("frames", null, el("p", { class: "note" }, "They are left out of this page.")),
    isWhole: !lacksPlayer && (row.isPersonal || row.input?.[1]) && (!("expected" in row) || row.expected?.[1]),
  };
}

function commandViews(problem, solutions, row, isWhole) {
  if (!problem.command) return null;
  const pieces = [problem.command, solutions, row.words];
  const limits = el("p", { class: "faint" }, "No page holds an input of over 4 MB, or an output of over 2 MB.");
  const more = !problem.isFullest && commandView("see what is left out, on a page of its own", ...pieces, ONE_PAGE);
  return [commandView("run it again", ...pieces), !isWhole && [more, limits]];
}

async function runView(problem, { solution, row, run }) {
  const stored = await storedValue(run.details), details = stored ?? {}, shared = await rowViews(problem, row);
  const { message, why, diff, taken, conversation, stderr } = details;
  const facts = [run.style === "note" && "as declared", run.score && `score ${run.score}, best known ${row.best}`, run.time, run.time && `limit ${row.limit[1]}`, run.memory, row.place, details.worker && `ran on ${details.worker}`];
  const output = run.time && !conversation && (await storedTextView("output", run.output));
  const errors = stderr && endView(details.isStderrCut ? "the end of standard error" : "standard error", stderr);
  const isWhole = stored && shared.isWhole && (!output || run.output?.[1]);
  const needsVoters = stored ? details.needsVoters : row.standard === "majority";
  return [
    el("p", { class: "faint" }, facts.filter(Boolean).join(" · ")),
    !stored && el("p", { class: "note" }, "This page had no room for the details of this run."),
    message && (run.verdict === "CE" ? pre(message) : el("p", {}, message)),
    diff ? diffView(diff) : errors,
    why && titled("why", null, el("pre", { class: "wraps" }, why)),
    taken && quotedView("the answer starts on this line", taken),
    conversation && endView("the end of the conversation", conversation),
    shared.input,
    output,
    shared.expected,
    diff && errors,
    shared.player,
    commandViews(problem, needsVoters ? problem.everyone : solution.words, row, isWhole),
  ];
}

function runTitle({ solution, row, run }, tag) {
  const to = (target, text) => el("a", { href: linkTo(target) }, text);
  return el(tag, {}, verdictView(run), " ", to({ solution: solution.name }, solution.name), " on ", to(caseTarget(row), rowTitle(row)));
}

let openDialog = null;

// Shows the run that the address names, if any. `isOverView` means that Back would close it.
async function showRun(problem, isOverView) {
  const before = openDialog, asked = location.hash, found = findRun(problem, address());
  openDialog = null;
  before?.close();
  if (!found) return;
  const content = await runView(problem, found);
  if (asked !== location.hash || openDialog) return;
  function onclose() {
    dialog.remove();
    if (openDialog !== dialog) return;
    if (isOverView && !before) history.back();
    else go(link(), true);
  }
  const close = el("button", { autofocus: true, onclick: () => dialog.close() }, "Close");
  const dialog = el("dialog",
    { "aria-label": `${found.solution.name} on ${rowTitle(found.row)}`, onclose, onclick: (event) => event.target === dialog && dialog.close() },
    el("header", {}, runTitle(found, "h2"), close),
    el("div", {}, content));
  document.body.append((openDialog = dialog));
  dialog.showModal();
}
