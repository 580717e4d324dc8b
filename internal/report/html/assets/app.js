// The address holds what is shown: nothing for the overview, #file=PATH or #mutant=ID.
let view = null; // the SourceView, or null on the overview
let overviewScroll = 0;
let cursor = -0.5; // the order of the selected mutant, or halfway between two

async function route() {
  const { hash } = location;
  const address = new URLSearchParams(hash.slice(1));
  const mutant = mutantById.get(address.get("mutant"));
  const file = mutant?.file ?? files.find((f) => f.path === address.get("file"));
  if (mutant) cursor = mutant.order;
  else if (!file) cursor = -0.5;
  else if (view?.file !== file) cursor = file.mutants[0].order - 0.5;

  if (!file) {
    view = null;
    byId("main").replaceChildren(overview());
    if (address.size) byId("main").prepend(h("p", { class: "warning" }, `This report has no ${[...address][0].join(" ")}.`));
    scrollTo(0, overviewScroll);
  } else {
    await load(file);
    if (location.hash !== hash) return; // the reader has moved on
    if (view?.file !== file) {
      if (!view) overviewScroll = scrollY;
      showFile(file);
      scrollTo(0, 0);
    }
    view.select(mutant ?? null);
  }
  byId("place").textContent = visible(file?.path ?? report.modules.join(", "));
  document.title = `${file?.name ?? report.modules[0] ?? "report"} · gomut`;
  showPosition();
}

function showFile(file) {
  view = new SourceView(file);
  byId("main").replaceChildren(view.element);
}

const isSurvivor = (mutant) => mutant.status === "survived" && hasOperator(mutant);

// Selects the next or the previous wanted mutant, going round at the ends.
function step(direction, wanted) {
  const candidates = mutants.filter(wanted);
  const target = direction > 0
    ? candidates.find((m) => m.order > cursor) ?? candidates[0]
    : candidates.findLast((m) => m.order < cursor) ?? candidates.at(-1);
  if (!target) return;
  cursor = target.order; // at once, as the next key may come before the address has changed
  if (view) location.replace(mutantLink(target)); // Back then leads to the overview, not through every step
  else location.hash = mutantLink(target);
}

function showPosition() {
  const survivors = mutants.filter(isSurvivor);
  const at = survivors.indexOf(view?.selected);
  byId("position").textContent = at < 0 ? plural(survivors.length, "survivor") : `${number(at + 1)} of ${number(survivors.length)}`;
  byId("previous").disabled = byId("next").disabled = !survivors.length;
}

function filtersChanged() {
  const counts = count(mutants);
  for (const chip of byId("filters").querySelectorAll("button")) chip.lastChild.textContent = number(counts[chip.dataset.status]);
  if (view) {
    const { file, selected } = view;
    showFile(file);
    view.select(selected);
  } else {
    byId("main").replaceChildren(overview());
  }
  showPosition();
}

function showFilters() {
  const counts = count(mutants);
  const chip = (status) => h("button", {
    class: `chip ${status}`,
    "data-status": status,
    "aria-pressed": true,
    click({ currentTarget }) {
      if (!filter.hidden.delete(status)) filter.hidden.add(status);
      currentTarget.setAttribute("aria-pressed", !filter.hidden.has(status));
      filtersChanged();
    },
  }, `${STATUSES[status].sign} ${STATUSES[status].name} `, h("b", null, number(counts[status])));
  const operators = h("select", {
    id: "operator",
    "aria-label": "Operator",
    change() {
      filter.operator = operators.value;
      filtersChanged();
    },
  }, h("option", { value: "" }, "all operators"), [...new Set(mutants.map((m) => m.operator))].sort().map((name) => h("option", null, name)));
  byId("filters").append(operators, ...Object.keys(STATUSES).filter((status) => counts[status]).map(chip));
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
}

const KEYS = new Map([
  ["n", () => step(1, isSurvivor)],
  ["p", () => step(-1, isSurvivor)],
  ["j", () => step(1, isShown)],
  ["k", () => step(-1, isShown)],
  ["o", () => (location.hash = "")],
  ["t", toggleTheme],
  ["Escape", () => view?.selected && location.replace(fileLink(view.file))],
]);

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !KEYS.has(event.key)) return;
  event.preventDefault(); // or the operator list, if it has the focus, would jump to "negate"
  KEYS.get(event.key)();
});
addEventListener("hashchange", route);
byId("next").addEventListener("click", KEYS.get("n"));
byId("previous").addEventListener("click", KEYS.get("p"));
byId("theme").addEventListener("click", toggleTheme);
byId("main").addEventListener("click", ({ target }) => {
  const mutant = mutantById.get(target.dataset.mutant);
  if (mutant && getSelection().isCollapsed) location.hash = mutantLink(mutant);
});

history.scrollRestoration = "manual";
document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
showFilters();
route();
