let view = null; // the SourceView, or null on the overview
let cursor = -0.5; // the order of the selected mutant, or halfway between two
let latestDrawing = 0;

// Shows what the address names. With a scroll position it returns to that, and without one it scrolls to the place.
async function draw(scroll) {
  const drawing = ++latestDrawing;
  readAddress();
  const mutant = mutantById.get(place.mutant);
  const file = mutant?.file ?? files.find((f) => f.path === place.file);
  if (mutant) cursor = mutant.order;
  else if (!file) cursor = -0.5;
  else if (view?.file !== file) cursor = file.mutants[0].order - 0.5;

  if (file) await load(file);
  if (drawing !== latestDrawing) return; // The reader has moved on.
  const staysInFile = file && view?.file === file;
  if (file) drawFile(file, mutant ?? null);
  else drawOverview();
  updateHeader();
  document.title = `${file?.name ?? report.modules[0] ?? "report"} · gomut`;

  const current = byId("main").querySelector("[aria-current]");
  if (scroll !== undefined || !staysInFile) scrollTo(0, scroll ?? 0);
  if (scroll === undefined && view) view.reveal();
  else if (scroll === undefined) current?.scrollIntoView();
  if (!document.activeElement?.closest("header")) (current?.querySelector("a") ?? current)?.focus({ preventScroll: true });
}

function drawOverview() {
  view = null;
  const isLost = Object.keys(place).length && !findings.some((finding) => finding.id === place.finding);
  byId("main").replaceChildren(overview());
  if (isLost) byId("main").prepend(h("p", { class: "warning" }, `This report has no ${Object.entries(place)[0].join(" ")}.`));
}

function drawFile(file, mutant) {
  if (view?.file !== file || view.filters !== link({})) {
    view = new SourceView(file);
    byId("main").replaceChildren(view.element);
  }
  view.select(mutant);
}

// Goes to an address. Steps within the source replace one another, so that Back leads to the list and not through each of them.
function go(address, replaces = false) {
  if (replaces) {
    history.replaceState(null, "", address);
  } else {
    remember();
    history.pushState(null, "", address);
  }
  draw().then(rememberSoon);
}

// The overview returns to its top, where the findings are. The source stays where it is.
function setFilters(changes) {
  history.replaceState(null, "", link(view ? place : {}, changes));
  draw(view ? scrollY : 0).then(rememberSoon);
}

// Browsers limit how often a page may write to the history, and scrolling alone would exceed that.
let rememberTimer;
function rememberSoon() {
  clearTimeout(rememberTimer);
  rememberTimer = setTimeout(remember, 200);
}

function restore() {
  clearTimeout(rememberTimer);
  layout = history.state?.layout ?? layout;
  draw(history.state?.scroll);
}

const isSurvivor = (mutant) => mutant.status === "survived" && isMatch(mutant);

// Selects the next or the previous wanted mutant, going round at the ends.
function step(direction, wanted) {
  const candidates = mutants.filter(wanted);
  const target = direction > 0
    ? candidates.find((m) => m.order > cursor) ?? candidates[0]
    : candidates.findLast((m) => m.order < cursor) ?? candidates.at(-1);
  if (target) go(mutantLink(target), Boolean(place.mutant || place.file));
}

const KEYS = new Map([
  ["n", () => step(1, isSurvivor)],
  ["p", () => step(-1, isSurvivor)],
  ["j", () => step(1, isShown)],
  ["k", () => step(-1, isShown)],
  ["o", () => go(link({}), !view)],
  ["t", toggleTheme],
  ["/", () => byId("search").focus()],
  ["Escape", () => view?.selected && go(fileLink(view.file), true)],
]);

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

addEventListener("keydown", (event) => {
  if (hasModifier(event) || !KEYS.has(event.key) || event.target.matches("input, select")) return;
  event.preventDefault();
  KEYS.get(event.key)();
});
addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href]");
  const marked = mutantById.get(event.target.dataset.mutant);
  if (hasModifier(event) || event.shiftKey) return; // The reader wants a new tab or window.
  if (anchor) {
    event.preventDefault();
    go(anchor.getAttribute("href"), "replace" in anchor.dataset);
  } else if (marked && getSelection().isCollapsed) {
    go(mutantLink(marked), true);
  }
});
addEventListener("popstate", restore);
addEventListener("scroll", rememberSoon);

history.scrollRestoration = "manual";
document.documentElement.dataset.theme = chosenTheme() ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
buildHeader();
restore();
