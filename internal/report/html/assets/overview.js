function overview() {
  const notes = report.notes && h("ul", { class: "notes" }, report.notes.map((note) => h("li", null, note)));
  if (!mutants.length) return h("div", { class: "overview" }, h("h1", null, "No mutants to judge."), notes);
  const packages = shownPackages();
  return h("div", { class: "overview" },
    scoreCard(),
    report.warnings?.map((warning) => h("p", { class: "warning", role: "alert" }, h("b", null, "Warning: "), warning)),
    report.notes?.length > 4 ? h("details", null, h("summary", null, `${report.notes.length} notes on this run`), notes) : notes,
    packages.length ? [treemap(packages), findingList(), tree(packages)] : h("p", null, "No mutant matches the filters."));
}

function scoreCard() {
  const counts = count(mutants);
  const key = (part, name) => h("span", null, h("span", { class: "meter key" }, h("i", { class: part })), `${number(counts[part])} ${name}`);
  const rates = filter.operator
    ? `${filter.operator} mutants only`
    : `efficacy ${percent(report.summary.efficacy)} · coverage ${percent(report.summary.coverage)}`;
  return h("section", { class: "card" },
    h("h1", null, h("span", { id: "score" }, percent(counts.score)), h("small", null, "mutation score")),
    h("div", null,
      h("p", null, `The tests detect ${number(counts.detected)} of ${plural(counts.scored, "mutant")}. `, h("span", { class: "quiet" }, rates)),
      meter(counts),
      h("p", { class: "legend" }, key("detected", "detected"), key("survived", "survived"), key("not-covered", "not covered"))));
}

let findingsListed = 5;

function findingList() {
  const shown = findings.filter((f) => f.mutants.some(isShown));
  if (!shown.length) return null;
  const list = h("ol", { id: "findings" });
  const more = h("button", { id: "more", click: () => extend(findingsListed += 50) });
  const extend = (length) => {
    for (const f of shown.slice(list.children.length, length)) list.append(findingItem(f));
    more.hidden = length >= shown.length;
    more.textContent = `Show more (${number(shown.length - list.children.length)} left)`;
  };
  extend(findingsListed);
  return h("section", null, h("h2", null, "Tests to write next"), list, more);
}

function findingItem({ mutants: members, line, title, advice }) {
  const [lead] = members;
  return h("li", null, h("a", { href: mutantLink(members.find(isShown)) },
    h("span", { class: "heading" }, badge(lead.status), h("code", null, `${lead.file.path}:${line}`), h("b", null, title)),
    h("span", { class: "quiet" }, advice)));
}

