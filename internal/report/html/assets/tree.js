const COLUMNS = [
  { key: "name", title: "Package or file", ascending: true },
  { key: "score", title: "Score", ascending: true },
  { key: "survived", title: "Survived" },
  { key: "not-covered", title: "Not covered" },
  { key: "detected", title: "Detected", optional: true },
  { key: "total", title: "Mutants", optional: true },
];

function sorted(rows) {
  const { key, ascending } = layout.sort;
  const value = (row) => row.counts[key] ?? Number.MAX_SAFE_INTEGER; // no score is not a low score
  const compare = (a, b) => (key === "name" ? a.name.localeCompare(b.name) : value(a) - value(b));
  return [...rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a)));
}

function tree(packages) {
  const table = h("table", { id: "tree" });
  const startsOpen = files.length <= 40 || packages.length === 1;

  // Drawing again replaces the button that has the focus, so its successor takes it.
  const button = (key, attributes, change, label) => h("button", {
    ...attributes,
    "data-key": key,
    click() {
      change();
      remember();
      draw();
      [...table.querySelectorAll("button")].find((b) => b.dataset.key === key).focus();
    },
  }, label);

  const heading = ({ key, title, ascending, optional }) => {
    const order = layout.sort.key !== key ? null : layout.sort.ascending ? "ascending" : "descending";
    return h("th", { "aria-sort": order, class: optional ? "optional" : null }, button(key, null, () => {
      layout.sort = { key, ascending: order ? !layout.sort.ascending : Boolean(ascending) };
    }, title));
  };

  const packageRows = (pkg) => {
    const open = startsOpen !== layout.toggled.has(pkg.name);
    const toggle = () => layout.toggled.delete(pkg.name) || layout.toggled.add(pkg.name);
    return [
      treeRow("package", button(`package ${pkg.name}`, { "aria-expanded": open }, toggle, breakable(shortPackage(pkg.name))), pkg.counts),
      open && sorted(pkg.files).map((row) => treeRow("file", h("a", { href: fileLink(row.file) }, row.name), row.counts)),
    ];
  };

  const draw = () => table.replaceChildren(
    h("thead", null, h("tr", null, COLUMNS.map(heading))), h("tbody", null, sorted(packages).map(packageRows)));
  draw();
  return h("section", null, h("h2", null, "Packages and files"), table);
}

function treeRow(kind, label, counts) {
  return h("tr", { class: kind }, h("td", null, label),
    h("td", null, h("span", { class: "score" }, meter(counts), h("span", null, percent(counts.score)))),
    COLUMNS.slice(2).map(({ key, optional }) =>
      h("td", { class: `${optional ? "optional" : ""} ${counts[key] ? "" : "quiet"}` }, number(counts[key]))));
}

