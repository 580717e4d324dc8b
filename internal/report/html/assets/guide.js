// Explains the report's terms to a reader who has never heard of mutation testing.
function guide() {
  const counts = count(mutants, () => true);
  const entry = (term, meaning) => [h("dt", null, term), h("dd", null, meaning)];
  const terms = () => h("dl", null,
    entry("Mutant", prose("Your code with one small fault, such as `<` changed to `<=`. Its operator is the kind of fault.")),
    Object.entries(STATUSES).filter(([status]) => counts[status]).map(([status, { meaning }]) => entry(badge(status), meaning)),
    entry("Finding", "One test to write or to extend. It gathers the undetected mutants that this test would kill, and is ranked by what a fault there would cost."),
    entry("Score", "The share of mutants that are detected (killed or timed out), among those and the undetected (survived or not covered)."),
    entry("Efficacy", "The share that is killed, among the killed and the survived."),
    entry("Coverage", "The share of the scored mutants that some test runs."));
  const hasRoom = matchMedia("(min-width: 1000px)").matches;
  return h("aside", { id: "guide" }, foldable("guide", "How to read this report", terms, hasRoom));
}

