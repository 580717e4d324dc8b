// All that the reader has chosen outlasts a reload and the Back button, because it is kept in the browser's history.
// The address holds what is worth sharing: the place (file=PATH, mutant=ID or finding=ID) and the filters.
// The history entry's state holds the rest: the layout below, and how far the page is scrolled.
const PLACES = ["mutant", "file", "finding"];

let place = {};
let layout = { listed: report.listed, opened: new Set(), sort: { key: "survived", ascending: false }, toggled: new Set() };

// Reads the address. A filter that names nothing in this report, as in a link to an older one, is dropped.
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const oneOf = (name, known) => (known.includes(address.get(name)) ? address.get(name) : "");
  place = Object.fromEntries([...address].filter(([name]) => PLACES.includes(name)));
  filter.search = address.get("search") ?? "";
  filter.words = filter.search.toLowerCase().split(/\s+/).filter(Boolean);
  filter.package = oneOf("package", packagePaths);
  filter.operator = oneOf("operator", operatorNames);
  filter.hidden = new Set(address.get("hide")?.split(",").filter((status) => Object.hasOwn(STATUSES, status)));
}

// Returns the address of a place, under the present filters with some changes.
function link(to, changes = {}) {
  const { search, package: pkg, operator, hidden } = { ...filter, ...changes };
  const fields = Object.entries({ ...to, search, package: pkg, operator, hide: [...hidden].join(",") }).filter(([, value]) => value);
  return `#${new URLSearchParams(fields).toString().replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}

const NO_FILTERS = { search: "", package: "", operator: "", hidden: [] };
const isFiltered = () => link({}) !== "#";
const fileLink = (file) => link({ file: file.path });
const mutantLink = (mutant) => link({ mutant: mutant.id });

function remember() {
  history.replaceState({ layout, scroll: scrollY, theme: document.documentElement.dataset.theme }, "");
}

// The theme is a taste and not a part of one report, so it is stored for all of them.
// A page that is served in a sandbox may not use the storage, and has only the history entry.
const THEME_KEY = "gomut-theme";

function chosenTheme() {
  try {
    return localStorage.getItem(THEME_KEY);
  } catch {
    return history.state?.theme;
  }
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  try {
    localStorage.setItem(THEME_KEY, dataset.theme);
  } catch {
    remember();
  }
}

