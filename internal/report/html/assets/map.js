const MOST_TILES = 24;
const MAP_ROWS = 2.4;

// Draws the files with the most undetected mutants, or the packages where the files are too many to tell apart.
// The tiles wrap like words and are never narrower than their labels, so that no width of the window cuts one off.
function weaknessMap(packages) {
  const byFile = packages.length < 12 || packages.flatMap((p) => p.files).length <= 2 * MOST_TILES;
  const all = (byFile ? packages.flatMap((p) => p.files) : packages)
    .filter((row) => row.counts.undetected).sort((a, b) => b.counts.undetected - a.counts.undetected);
  if (!all.length) return null;
  const rows = all.slice(0, MOST_TILES);
  const total = rows.reduce((sum, row) => sum + row.counts.undetected, 0);
  const widest = Math.max(rows[0].counts.undetected, total / Math.min(MAP_ROWS, rows.length / 3 + 0.75));
  const noun = byFile ? "file" : "package";
  const cutShort = all.length > rows.length ? ` These are the first ${rows.length} of ${number(all.length)}.` : "";
  return h("section", null, h("h2", null, "Where the tests are weak"),
    h("p", { class: "quiet hint" }, `Each tile is a ${noun}, the one with the most undetected mutants first. The stronger its shade, the lower its score.${cutShort}`),
    h("div", { id: "map" }, rows.map((row) => tile(row, row.counts.undetected / widest))));
}

function tile({ name, file, counts: { score, undetected } }, share) {
  const shade = score < 40 ? 3 : score < 60 ? 2 : score < 80 ? 1 : 0;
  const href = file ? fileLink(file) : link({}, { package: name });
  return h("a", { class: `tile shade${shade}`, style: `flex: ${undetected} 1 ${100 * share}%`, href },
    h("b", null, breakable(file?.path ?? shortPackage(name))), h("span", null, `${number(undetected)} undetected · ${percent(score)}`));
}

