// The header's controls are built once and afterwards only updated, so that the one in use keeps the focus.
function buildHeader() {
  const options = (values, label) => values.map((value) => h("option", { value }, label(value)));
  byId("package").append(...options(packagePaths, shortPackage));
  byId("package").hidden = packagePaths.length < 2;
  byId("operator").append(...options(operatorNames, String));
  for (const name of ["search", "package", "operator"]) {
    byId(name).addEventListener("input", ({ target }) => setFilters({ [name]: target.value }));
  }
  byId("search").addEventListener("keydown", ({ key }) => key === "Enter" && view && go(link({})));
  byId("clear").addEventListener("click", () => setFilters(NO_FILTERS));

  const counts = count(mutants, () => true);
  byId("statuses").append(...Object.keys(STATUSES).filter((status) => counts[status]).map(statusChip));
  byId("next").addEventListener("click", KEYS.get("n"));
  byId("previous").addEventListener("click", KEYS.get("p"));
  byId("theme").addEventListener("click", toggleTheme);
}

function statusChip(status) {
  const { sign, name, meaning } = STATUSES[status];
  return h("button", {
    class: `chip ${status}`,
    "data-status": status,
    title: `${meaning} Click to hide or show these.`,
    click() {
      const hidden = new Set(filter.hidden);
      if (!hidden.delete(status)) hidden.add(status);
      setFilters({ hidden });
    },
  }, `${sign} ${name} `, h("b"));
}

function updateHeader() {
  for (const name of ["search", "package", "operator"]) {
    if (byId(name).value !== filter[name]) byId(name).value = filter[name]; // Setting it anyway would move the caret.
  }
  const counts = count(mutants, isMatch);
  for (const chip of byId("statuses").children) {
    chip.lastChild.textContent = number(counts[chip.dataset.status]);
    chip.setAttribute("aria-pressed", !filter.hidden.has(chip.dataset.status));
  }
  byId("home").href = link({});
  byId("place").textContent = visible(view?.file.path ?? report.modules.join(", "));
  byId("home").textContent = view ? "‹ Findings" : "gomut";

  const survivors = mutants.filter(isSurvivor);
  const at = survivors.indexOf(view?.selected);
  byId("position").textContent = at < 0 ? plural(survivors.length, "survivor") : `${number(at + 1)} of ${number(survivors.length)}`;

  // A button that is really disabled would drop the focus.
  byId("clear").setAttribute("aria-disabled", !isFiltered());
  for (const id of ["previous", "next"]) byId(id).setAttribute("aria-disabled", !survivors.length);
}

