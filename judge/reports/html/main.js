async function start() {
  const views = (await storedItems()).map((item) => (item.type === "problems" ? problemsView(item) : blockView(item)));
  document.body.append(el("main", {}, el("h1", {}, document.title), views));
}
start().catch((error) => document.body.append(el("p", {}, `This report is damaged, or this browser is too old for it: ${error}`)));
