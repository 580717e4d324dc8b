const MOST_TILES = 60;

// Draws the files with the most undetected mutants, or the packages where the files are too many to tell apart.
function treemap(packages) {
  const byFile = packages.length < 12 || packages.flatMap((p) => p.files).length <= MOST_TILES;
  const weakest = (rows) => rows.filter((row) => row.counts.undetected).sort((a, b) => b.counts.undetected - a.counts.undetected);
  const all = weakest(byFile ? packages.flatMap((p) => p.files) : packages);
  if (!all.length) return null;
  const rows = all.slice(0, MOST_TILES);
  const map = h("div", { class: "treemap" });
  const aspect = Math.min(innerWidth, 1200) / 240;

  // Halves the rows by weight, and the box along its longer side.
  const place = (part, x, y, width, height) => {
    if (part.length === 1) {
      const [row] = part;
      return map.append(tile(row, row.file ?? weakest(row.files)[0]?.file ?? row.files[0].file,
        `left:${x}%;top:${y}%;width:${width}%;height:${height}%`));
    }
    const total = part.reduce((sum, row) => sum + row.counts.undetected, 0);
    let cut = 1;
    let weight = part[0].counts.undetected;
    while (cut < part.length - 1 && weight + part[cut].counts.undetected / 2 < total / 2) weight += part[cut++].counts.undetected;
    const share = weight / total;
    if (width * aspect > height * 1.6) {
      place(part.slice(0, cut), x, y, width * share, height);
      place(part.slice(cut), x + width * share, y, width * (1 - share), height);
    } else {
      place(part.slice(0, cut), x, y, width, height * share);
      place(part.slice(cut), x, y + height * share, width, height * (1 - share));
    }
  };
  place(rows, 0, 0, 100, 100);

  const noun = byFile ? "file" : "package";
  const cutShort = all.length > rows.length ? ` These are the ${rows.length} largest of ${number(all.length)}.` : "";
  return h("section", null, h("h2", null, "Where the tests are weak"), map,
    h("p", { class: "quiet" }, `Each tile is a ${noun}: the larger, the more undetected mutants; the stronger its shade, the lower its score.${cutShort}`));
}

function tile(row, file, box) {
  const { score, undetected } = row.counts;
  const shade = score < 40 ? 3 : score < 60 ? 2 : score < 80 ? 1 : 0;
  const figures = `${number(undetected)} undetected · ${percent(score)}`;
  return h("a", { class: `tile shade${shade}`, style: box, href: fileLink(file), title: `${row.file?.path ?? row.name}: ${figures}` },
    h("b", null, row.name.split("/").slice(-2).join("/")), h("span", null, `${number(undetected)} undetected`), h("span", null, percent(score)));
}

