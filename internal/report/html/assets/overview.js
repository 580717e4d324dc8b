function overview() {
  const notes = report.notes && h("ul", { class: "notes" }, report.notes.map((note) => h("li", null, note)));
  if (!mutants.length) return h("div", { class: "overview" }, h("h1", null, "No mutants to judge."), report.gates?.map(gateLine), notes);
  const packages = shownPackages();
  return h("div", { class: "overview" },
    scoreCard(),
    report.gates?.map(gateLine),
    report.warnings?.map((warning) => h("p", { class: "warning", role: "alert" }, h("b", null, "Warning: "), warning)),
    report.notes?.length > 3 ? foldable("notes", `${report.notes.length} notes on this run`, () => notes) : notes,
    h("div", { class: "columns" }, guide(), findingList()),
    packages.length && [weaknessMap(packages), tree(packages)]);
}

function scoreCard() {
  const counts = count(mutants);
  const key = (part, name) => h("span", null, h("span", { class: "meter key" }, h("i", { class: part })), `${number(counts[part])} ${name}`);
  const scope = `${filter.operator && ` by the operator ${filter.operator}`}${filter.package && ` in ${shortPackage(filter.package)}`}`;
  const rates = !scope && `efficacy ${percent(report.summary.efficacy)} · coverage ${percent(report.summary.coverage)}`;
  return h("section", { class: "card" },
    h("h1", null, h("span", { id: "score" }, percent(counts.score)), h("small", null, "mutation score")),
    h("div", null,
      h("p", null, `gomut planted small faults, called mutants, one at a time. The tests detect ${number(counts.detected)} of ${number(counts.scored)}${scope}.`),
      meter(counts),
      h("p", { class: "legend" }, key("detected", "detected"), key("survived", "survived"), key("not-covered", "not covered"), h("span", { class: "quiet" }, rates))));
}

// Shows a gate's first line. What follows it lists the new gaps, which the findings show better.
function gateLine({ name, passed, reason }) {
  return h("p", { class: `gate ${passed ? "killed" : "survived"}` },
    h("b", null, passed ? "✓ " : "✕ ", h("code", null, name), passed ? " passed: " : " failed: "), reason.split("\n")[0].replace(/:$/, ""));
}

// Returns a section that stays as the reader left it, open or closed. Its contents are built when it first opens.
function foldable(key, title, contents, startsOpen = false) {
  const isOpen = startsOpen !== layout.opened.has(key);
  const details = h("details", {
    open: isOpen ? "" : null,
    toggle() {
      if (details.open === (startsOpen !== layout.opened.has(key))) return; // The event also fires for one that starts open.
      if (!layout.opened.delete(key)) layout.opened.add(key);
      if (details.children.length === 1) details.append(contents());
      remember();
    },
  }, h("summary", null, title), isOpen && contents());
  return details;
}

