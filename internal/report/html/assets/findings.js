const MORE_FINDINGS = 25;
const FIRST_CASES = 4;

const KINDS = {
  "add-test": { name: "Add a test", meaning: "No test runs this code." },
  "add-input": { name: "Add an input", meaning: "Tests run it, but not with the values that matter." },
  "add-assertion": { name: "Add an assertion", meaning: "Tests run it, and do not look at the outcome." },
};

function findingList() {
  const shown = shownFindings();
  const list = h("ol", { id: "findings" });
  const more = h("button", {
    id: "more",
    click() {
      const first = list.children.length;
      layout.listed = first + MORE_FINDINGS;
      extend();
      list.children[first].querySelector("a").focus({ preventScroll: true });
      remember();
    },
  });
  const extend = () => {
    const length = Math.max(layout.listed, 1 + shown.findIndex((finding) => finding.id === place.finding));
    list.append(...shown.slice(list.children.length, length).map(findingItem));
    more.hidden = length >= shown.length;
    more.textContent = `Show more (${number(shown.length - list.children.length)} left)`;
  };
  extend();
  return h("section", { class: "todo" }, h("h2", null, "Tests to write next"),
    h("p", { id: "tally", class: "quiet hint" }, findingTally(shown), isFiltered() && [" ", h("a", { href: link({}, NO_FILTERS) }, "Clear the filters")]),
    list, more);
}

function findingTally(shown) {
  if (!findings.length) return "There are none: no mutant survived or went uncovered.";
  if (!shown.length) return "No finding matches the filters.";
  const fresh = shown.filter((finding) => finding.new).length;
  const amount = `${shown.length < findings.length ? `${number(shown.length)} of ` : ""}${plural(findings.length, "finding")}`;
  return fresh ? `${amount}. The ${number(fresh)} that the baseline does not accept ${fresh > 1 ? "come" : "comes"} first.` : `${amount}, the most important first.`;
}

// A finding's message is about its first mutant. Where the filters hide that one, the item speaks of the first that
// they leave, so that its text, its line and its link are always those of one and the same mutant.
function findingItem(finding) {
  const members = finding.mutants.filter(isShown);
  const [lead] = members;
  const isWhole = lead === finding.mutants[0];
  const cases = finding.cases.filter((c) => c.mutants.some(isShown));
  const kind = KINDS[finding.kind];
  return h("li", { class: `finding ${finding.priority}`, "aria-current": finding.id === place.finding ? "true" : null },
    h("span", { class: "rank" }, number(finding.rank)),
    h("div", { class: "heading" },
      h("a", { class: "where", href: mutantLink(lead) }, h("b", null, lead.func), " ", h("code", null, breakable(`${lead.file.path}:${lead.line}`))),
      h("span", { class: "tags" },
        finding.new && h("span", { class: "tag new", title: "The baseline does not accept it." }, "New"),
        finding.priority !== "normal" && h("span", { class: `tag ${finding.priority}` }, `${finding.priority} priority`),
        h("span", { class: "tag", title: kind.meaning }, kind.name))),
    h("p", { class: "message" }, isWhole ? prose(finding.message) : `The tests still pass if ${lead.description}.`),
    isWhole && finding.diff && h("figure", null,
      h("figcaption", { class: "quiet" }, "No test fails with this change:"), h("pre", { class: "diff" }, diffLines(finding.diff))),
    cases.length && h("ul", { class: "cases" }, cases.slice(0, FIRST_CASES).map((c) => caseItem(c, lead.file))),
    h("p", { class: "quiet facts" },
      finding.reason && h("span", null, `Ranked ${finding.priority}: `, prose(finding.reason), "."),
      finding.closest && h("span", null, "Closest test: ", h("code", null, finding.closest.name), " in ", h("code", null, `${finding.closest.file}:${finding.closest.line}`), ".")),
    (finding.suggestions ?? []).map((i) => suggestedTest(finding, report.suggestions[i])),
    evidence(finding, members, cases.slice(FIRST_CASES)));
}

function suggestedTest(finding, { test, file, code, rows }) {
  return foldable(`${finding.id}-${test}`, `Suggested ${rows ? "rows for" : "test:"} ${test}`, () => h("div", null,
    h("p", { class: "quiet" }, "For ", h("code", null, file), ". It expects what the code does today, so check the values."),
    h("pre", { class: "diff" }, code)));
}

// Names a mutant's line, and also its file if that is not the one in the item's heading.
const lineOf = (mutant, file) => (mutant.file === file ? `line\u00a0${mutant.line}` : `${mutant.file.name}:${mutant.line}`);

function caseItem({ text, mutants: members, new: isNew }, file) {
  const lead = members.find(isShown);
  return h("li", null, isNew && [h("span", { class: "tag new" }, "New"), " "], prose(text), " ", h("a", { href: mutantLink(lead) }, lineOf(lead, file)));
}

// Lists the remaining cases and the changes that the tests miss.
function evidence(finding, members, moreCases) {
  const [{ file }] = members;
  const amount = members.length < finding.mutants.length
    ? `${number(members.length)} of its ${plural(finding.mutants.length, "mutant")}` : plural(members.length, "mutant");
  return foldable(finding.id, moreCases.length ? `${plural(moreCases.length, "more case")}, ${amount}` : amount, () => h("div", null,
    moreCases.length && h("ul", { class: "cases" }, moreCases.map((c) => caseItem(c, file))),
    h("ul", { class: "members" }, members.map((mutant) => h("li", null, h("a", { href: mutantLink(mutant) },
      badge(mutant.status), h("span", { class: "quiet" }, lineOf(mutant, file)), h("code", null, mutant.description))))),
    h("p", { class: "quiet" }, "In a terminal: ", copyable(`gomut show ${finding.id}`))));
}

