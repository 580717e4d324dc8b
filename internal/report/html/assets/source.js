// Indexed by the classes of highlight.go.
const TOKEN_CLASSES = ["", "keyword", "quoted", "constant", "comment", "function"];

// Where marks overlap, the later one here shows.
const MARK_CLASSES = ["", "mark undecided", "mark not-covered", "mark survived", "mark selected"];

// In a long file the browser lays out only the blocks in view.
const LONG_FILE = 1500;
const BLOCK_LINES = 100;

// A SourceView shows a loaded file under the filters as they were when it was made.
class SourceView {
  constructor(file) {
    this.file = file;
    this.filters = link({});
    this.selected = null;
    this.lines = file.source ? sourceLines(file) : placeholderLines(file);
    for (const mutant of file.mutants) this.lines.get(mutant.start.line).mutants.push(mutant);

    const rows = [...this.lines.values()].map((line) => (line.row = this.row(line)));
    const blocks = [];
    for (let i = 0; i < rows.length; i += BLOCK_LINES) blocks.push(h("div", null, rows.slice(i, i + BLOCK_LINES)));
    const counts = count(file.mutants);
    this.element = h("div", null,
      h("div", { class: "file-head" }, h("h1", null, breakable(file.path)), h("span", { class: "score" }, meter(counts), h("span", null, percent(counts.score)))),
      !file.source && h("p", { class: "warning" }, "This file was missing or had changed when the report was written, so only its mutants are listed."),
      h("p", { class: "quiet hint" }, "Each sign after a line is a mutant, one small change to that line. Choose a sign to see the change."),
      h("div", { id: "source", class: rows.length > LONG_FILE ? "long" : null }, blocks));
  }

  // Opens a mutant's panel below its line, or closes the panel if mutant is null.
  select(mutant) {
    const previous = this.selected;
    this.selected = mutant;
    byId("panel")?.remove();
    for (const changed of [previous, mutant]) {
      if (!changed) continue;
      for (let n = changed.start.line; n <= Math.max(changed.start.line, changed.end.line); n++) {
        const line = this.lines.get(n);
        line?.row.replaceWith((line.row = this.row(line)));
      }
    }
    if (mutant) this.lines.get(mutant.start.line).row.after(mutantPanel(mutant));
  }

  // Scrolls to the selected mutant, unless its line and its panel are in view already.
  reveal() {
    if (!this.selected) return;
    const { row } = this.lines.get(this.selected.start.line);
    const headerEnd = Math.max(...[...document.querySelectorAll("header > *")].map((bar) => bar.getBoundingClientRect().bottom));
    if (row.getBoundingClientRect().top < headerEnd || byId("panel").getBoundingClientRect().bottom > innerHeight) row.scrollIntoView();
  }

  row(line) {
    const shown = line.mutants.filter((mutant) => isShown(mutant) || mutant === this.selected);
    const worst = ["survived", "not-covered"].find((status) => shown.some((mutant) => mutant.status === status));
    return h("div", { class: `line ${worst ?? ""}` },
      h("span", { class: "number", "data-number": line.number }),
      h("code", null, this.code(line, shown), shown.length && h("span", { class: "pins" }, shown.map((mutant) => this.pin(mutant)))));
  }

  pin(mutant) {
    const { name, sign } = STATUSES[mutant.status];
    const current = mutant === this.selected;
    return h("a", {
      class: `pin ${mutant.status}`,
      href: current ? fileLink(this.file) : mutantLink(mutant),
      title: `${name}: ${mutant.description}`,
      "aria-label": `${name}: ${mutant.description}`,
      "data-replace": "",
      "aria-current": current ? "true" : null,
      "data-sign": sign, // drawn by CSS, so that copied source has no signs in it
    });
  }

  // Cuts a line wherever its token class or its mark changes.
  code({ number: n, text, classes }, shown) {
    const marks = new Uint8Array(text.length);
    const owners = [];
    const mark = (mutant, level) => {
      const from = mutant.start.line < n ? Math.max(text.search(/\S/), 0) : mutant.start.column - 1;
      const to = mutant.end.line > n ? text.length : Math.min(mutant.end.column - 1, text.length);
      for (let i = from; i < to; i++) if (level >= marks[i]) [marks[i], owners[i]] = [level, mutant];
    };
    for (const mutant of shown) {
      const level = MARK_CLASSES.indexOf(`mark ${mutant.status}`);
      if (level > 0) mark(mutant, level);
    }
    const { selected } = this;
    if (selected && selected.start.line <= n && n <= selected.end.line) mark(selected, MARK_CLASSES.length - 1);

    const pieces = [];
    for (let from = 0, to = 1; from < text.length; to++) {
      if (to < text.length && classes[to] === classes[from] && owners[to] === owners[from]) continue;
      const names = `${TOKEN_CLASSES[classes[from]]} ${MARK_CLASSES[marks[from]]}`.trim();
      const piece = text.slice(from, to);
      pieces.push(names ? h("span", { class: names, "data-mutant": owners[from]?.id }, piece) : piece);
      from = to;
    }
    return pieces;
  }
}

function sourceLines({ source, runs }) {
  const classes = new Uint8Array(source.length);
  for (let i = 0, at = 0; i < runs.length; at += runs[i], i += 2) classes.fill(runs[i + 1], at, at + runs[i]);
  const lines = new Map();
  let offset = 0;
  for (const raw of source.replace(/\n$/, "").split("\n")) {
    const n = lines.size + 1;
    lines.set(n, { number: n, text: raw.replace(/\r$/, ""), classes: classes.subarray(offset), mutants: [] });
    offset += raw.length + 1;
  }
  return lines;
}

function placeholderLines(file) {
  return new Map(file.mutants.map(({ start }) => [start.line, { number: start.line, text: "", classes: [], mutants: [] }]));
}

