// Each status has a sign of its own, so that colour is never the only cue.
const STATUSES = {
  "survived": { name: "survived", sign: "✕", meaning: "Tests ran the changed code, and still passed." },
  "not-covered": { name: "not covered", sign: "○", meaning: "No test runs the changed code." },
  "undecided": { name: "undecided", sign: "?", meaning: "There is no verdict, as when a test is flaky or the run was stopped." },
  "killed": { name: "killed", sign: "✓", meaning: "The tests failed, as they should." },
  "timeout": { name: "timed out", sign: "∞", meaning: "The tests did not finish, which also gives the fault away." },
  "equivalent": { name: "equivalent", sign: "=", meaning: "The change cannot alter what the code does, so no test could fail." },
  "not-viable": { name: "not viable", sign: "!", meaning: "The changed code does not compile." },
  "ignored": { name: "ignored", sign: "–", meaning: "It was left out on purpose, as for logging or a //gomut:ignore comment." },
};

const report = JSON.parse(byId("index").textContent);
const mutants = [];
const mutantById = new Map();
const files = (report.files ?? []).map((entry, index) => {
  const file = { ...entry, index, name: entry.path.split("/").pop() };
  file.mutants = entry.mutants.map(([id, status, operator, line, func, description]) => {
    const mutant = { id, status: status in STATUSES ? status : "undecided", operator, line, func, description, file, order: mutants.length };
    mutants.push(mutant);
    mutantById.set(id, mutant);
    return mutant;
  });
  return file;
});
const packagePaths = [...new Set(files.map((file) => file.package))];
const operatorNames = [...new Set(mutants.map((mutant) => mutant.operator))].sort();

// Each undetected mutant learns its finding, and the sentence that says how to kill it.
const findings = (report.findings ?? []).map((entry, index) => {
  const resolve = (ids) => ids.map((id) => mutantById.get(id));
  const cases = (entry.cases ?? []).map((c) => ({ ...c, mutants: resolve(c.mutants) }));
  const finding = { ...entry, rank: index + 1, mutants: resolve(entry.mutants), cases };
  for (const mutant of finding.mutants) Object.assign(mutant, { finding, advice: finding.message });
  for (const c of cases) for (const mutant of c.mutants) mutant.advice = c.text;
  return finding;
});

// The address holds the filters, and address.js copies them here.
const filter = { search: "", words: [], package: "", operator: "", hidden: new Set() };

function searchText({ id, file, line, func, operator, description, finding, advice }) {
  return [id, `${file.path}:${line}`, func, operator, description, advice, finding?.id, finding?.message, finding?.closest?.name]
    .join("\n").replaceAll("`", "").toLowerCase();
}

const isCounted = (m) => (!filter.operator || m.operator === filter.operator) && (!filter.package || m.file.package === filter.package);
const isMatch = (m) => isCounted(m) && filter.words.every((word) => (m.text ??= searchText(m)).includes(word));
const isShown = (m) => !filter.hidden.has(m.status) && isMatch(m);
const shownFindings = () => findings.filter((finding) => finding.mutants.some(isShown));

// Scores follow only the package and the operator. A score of some statuses, or of what a search finds, would mean nothing.
function count(list, includes = isCounted) {
  const counts = { total: 0, shown: 0 };
  for (const status in STATUSES) counts[status] = 0;
  for (const mutant of list) {
    if (!includes(mutant)) continue;
    counts.total++;
    counts[mutant.status]++;
    if (isShown(mutant)) counts.shown++;
  }
  counts.detected = counts.killed + counts.timeout;
  counts.undetected = counts.survived + counts["not-covered"];
  counts.scored = counts.detected + counts.undetected;
  counts.score = counts.scored ? (100 * counts.detected) / counts.scored : null;
  return counts;
}

// Returns the packages and their files with their counts, without those that the filters empty.
function shownPackages() {
  const byPath = new Map();
  for (const file of files) {
    if (!byPath.has(file.package)) byPath.set(file.package, []);
    byPath.get(file.package).push(file);
  }
  return [...byPath].map(([name, members]) => ({
    name,
    counts: count(members.flatMap((file) => file.mutants)),
    files: members.map((file) => ({ name: file.name, file, counts: count(file.mutants) })).filter((row) => row.counts.shown),
  })).filter((row) => row.counts.shown);
}

// Unpacks a file's source and the details of its mutants, once.
function load(file) {
  return (file.loading ??= (async () => {
    const bytes = Uint8Array.from(atob(byId(`file-${file.index}`).textContent), (c) => c.charCodeAt(0));
    const detail = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    file.source = detail.source;
    file.runs = detail.runs;
    detail.mutants.forEach((fields, i) => Object.assign(file.mutants[i], fields));
  })());
}

// Drops the module's path, which a report of one module would repeat on every row.
function shortPackage(path) {
  const [module] = report.modules;
  return report.modules.length === 1 && path.startsWith(`${module}/`) ? path.slice(module.length + 1) : path;
}

function badge(status) {
  return h("span", { class: `badge ${status}`, title: STATUSES[status].meaning }, `${STATUSES[status].sign} ${STATUSES[status].name}`);
}

function meter(counts) {
  const label = `${counts.detected} detected, ${counts.survived} survived, ${counts["not-covered"]} not covered`;
  return h("span", { class: "meter", role: "img", "aria-label": label, title: label },
    ["detected", "survived", "not-covered"].map((part) => counts[part] && h("i", { class: part, style: `flex:${counts[part]}` })));
}

