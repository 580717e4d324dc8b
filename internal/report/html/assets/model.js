// Each status has a sign of its own, so that colour is never the only cue.
const STATUSES = {
  "survived": { name: "survived", sign: "✕" },
  "not-covered": { name: "not covered", sign: "○" },
  "undecided": { name: "undecided", sign: "?" },
  "killed": { name: "killed", sign: "✓" },
  "timeout": { name: "timed out", sign: "∞" },
  "equivalent": { name: "equivalent", sign: "=" },
  "not-viable": { name: "not viable", sign: "!" },
  "ignored": { name: "ignored", sign: "–" },
};

const report = JSON.parse(byId("index").textContent);
const mutants = [];
const mutantById = new Map();
const files = (report.files ?? []).map((entry, index) => {
  const file = { ...entry, index, name: entry.path.split("/").pop() };
  file.mutants = entry.mutants.map(([id, status, operator]) => {
    const mutant = { id, status: status in STATUSES ? status : "undecided", operator, file, order: mutants.length };
    mutants.push(mutant);
    mutantById.set(id, mutant);
    return mutant;
  });
  return file;
});
const findings = (report.findings ?? []).map((f) => ({ ...f, mutants: f.mutants.map((id) => mutantById.get(id)) }));

const filter = { hidden: new Set(), operator: "" };
const hasOperator = (mutant) => !filter.operator || mutant.operator === filter.operator;
const isShown = (mutant) => hasOperator(mutant) && !filter.hidden.has(mutant.status);

// Counts follow the operator filter only: a score without some statuses would mean nothing.
function count(list) {
  const counts = { total: 0, shown: 0 };
  for (const status in STATUSES) counts[status] = 0;
  for (const mutant of list) {
    if (!hasOperator(mutant)) continue;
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

const fileLink = (file) => `#file=${encodeURIComponent(file.path).replaceAll("%2F", "/")}`;
const mutantLink = (mutant) => `#mutant=${encodeURIComponent(mutant.id)}`;

function badge(status) {
  return h("span", { class: `badge ${status}` }, `${STATUSES[status].sign} ${STATUSES[status].name}`);
}

function meter(counts) {
  const label = `${counts.detected} detected, ${counts.survived} survived, ${counts["not-covered"]} not covered`;
  return h("span", { class: "meter", role: "img", "aria-label": label, title: label },
    ["detected", "survived", "not-covered"].map((part) => counts[part] && h("i", { class: part, style: `flex:${counts[part]}` })));
}

