const DIFF_CLASSES = { "-": "removed", "+": "added" };

function mutantPanel(mutant) {
  const field = (name, value) => value && [h("dt", null, name), h("dd", null, value)];
  return h("section", { id: "panel", class: mutant.status, "aria-label": "Selected mutant" },
    h("div", { class: "heading" }, badge(mutant.status), h("b", null, mutant.description),
      h("a", { class: "close", href: fileLink(mutant.file), "data-replace": "", title: "Close (Esc)", "aria-label": "Close" }, "×")),
    mutant.diff && h("pre", { class: "diff" }, diffLines(mutant.diff)),
    mutant.advice && h("p", { class: "advice" }, prose(mutant.advice)),
    h("dl", null,
      field("Finding", mutant.finding && findingSteps(mutant.finding)),
      field("Verdict", mutant.verdict),
      field("Killed by", mutant.killedBy),
      field("Closest tests", mutant.tests?.join("\n")),
      field("Note", mutant.note),
      field("Mutant", [h("a", { class: "id", href: mutantLink(mutant), title: "Link to this mutant" }, mutant.id), ` (${mutant.operator})`]),
      field("Reproduce", copyable(mutant.reproduce))),
    mutant.output && h("pre", { class: "output", tabindex: 0 }, mutant.output));
}

// Links to a finding's place in the list, and to its neighbours among those that the filters leave.
function findingSteps(finding) {
  const shown = shownFindings();
  const step = (other, name) => other && [" · ", h("a", { href: mutantLink(other.mutants.find(isShown)), "data-replace": "" }, name)];
  return [
    h("a", { href: link({ finding: finding.id }) }, `${number(finding.rank)} of ${number(findings.length)}`),
    step(shown.findLast((other) => other.rank < finding.rank), "previous"),
    step(shown.find((other) => other.rank > finding.rank), "next"),
  ];
}

// Where one line replaces one other, the part that differs is marked.
function diffLines(diff) {
  const line = (sign, ...parts) => h("span", { class: DIFF_CLASSES[sign] ?? "quiet" }, `${sign} `, parts);
  if (diff.map(([sign]) => sign).join("") !== "-+") return diff.map(([sign, text]) => line(sign, text));
  const [a, b] = diff.map(([, text]) => [...text]);
  const shorter = Math.min(a.length, b.length);
  let prefix = 0;
  let suffix = 0;
  while (prefix < shorter && a[prefix] === b[prefix]) prefix++;
  while (prefix + suffix < shorter && a.at(-1 - suffix) === b.at(-1 - suffix)) suffix++;
  return [a, b].map((chars, i) => {
    const end = chars.length - suffix;
    return line(diff[i][0], chars.slice(0, prefix).join(""), h("mark", null, chars.slice(prefix, end).join("")), chars.slice(end).join(""));
  });
}

function copyable(command) {
  const code = h("code", null, command);
  const button = h("button", {
    async click() {
      try {
        await navigator.clipboard.writeText(command);
        button.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(code); // a page served over plain HTTP has no clipboard
        button.textContent = "Selected";
      }
    },
  }, "Copy");
  return [code, " ", button];
}

