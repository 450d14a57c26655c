// What stands around the columns: the check's verdict, and the list of passes with the rules that they applied.

function statusOf({ columns, verdict }) {
  const last = columns.at(-1);
  if (last.error) return { kind: "bad", text: `fails in ${last.name}` };
  if (!verdict) return { kind: "plain", text: "not checked" };
  const kind = { equal: "good", differs: "bad", fails: "bad" }[verdict.verdict] ?? "doubtful";
  return { kind, text: verdictLines(verdict)[0] };
}

function verdictLines(verdict) {
  return verdict.text.slice(`${verdict.function}: `.length).split("\n").map(line => line.trim());
}

function showVerdict({ columns, verdict }) {
  const status = statusOf({ columns, verdict }), panel = byId("verdict");
  byId("status").className = status.kind;
  byId("status").textContent = status.text;
  panel.className = status.kind;
  panel.replaceChildren();
  if (verdict?.verdict === "differs") return panel.append(difference(verdict));
  const notes = verdict ? verdictLines(verdict).slice(1) : [];
  if (notes.length) panel.append(element("pre", "", notes.join("\n")));
}

function difference(verdict) {
  const facts = {
    pass: verdict.pass,
    rule: verdict.rule && `${verdict.rule} (${verdict.rule_source})${verdict.line ? `, on line ${verdict.line}` : ""}`,
    input: Object.entries(verdict.input ?? {}).map(([name, value]) => `${name} = ${value}`).join(", "),
    place: verdict.place,
    expected: verdict.expected,
    actual: verdict.actual,
    "rests on": verdict.rests_on?.join("; "),
  };
  const stated = Object.entries(facts).filter(([, value]) => value);
  return element("dl", "", ...stated.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
}

class PassList {
  constructor(columns, onPick) {
    this.columns = columns;
    this.entries = columns.map((column, position) => {
      const name = button("pass", () => onPick(position), column.name), story = element("ul", "story");
      return { story, item: element("li", column.error ? "failed" : "", name, story, ...foldedPasses(column)) };
    });
    byId("passes").replaceChildren(...this.entries.map(entry => entry.item));
  }

  /** `related` is what `trace` gives, or null when nothing is chosen. */
  tell(related) {
    this.entries.forEach(({ item, story }, position) => {
      item.classList.toggle("reached", Boolean(related?.[position].rows.size));
      story.replaceChildren(...(related ? this.storyOf(position, related) : []));
    });
  }

  storyOf(position, related) {
    const column = this.columns[position], { rows, rewrites } = related[position];
    const applied = [...rewrites].sort((a, b) => a - b).map(index => column.rewrites[index]);
    const uses = grouped(applied.map(rewrite => [`${rewrite.name} ${rewrite.place}`, rewrite]));
    const lines = [...uses.values()].map(ruleLine), before = related[position - 1]?.rows.size;
    if (before && !rows.size && !column.error) lines.push(element("li", "note", "erased here"));
    if (before === 0 && rows.size) lines.push(element("li", "note", "added here"));
    return lines;
  }
}

function ruleLine(uses) {
  const { name, place } = uses[0], times = uses.length > 1 ? ` ×${uses.length}` : "";
  const path = place.split(/(?<=\/)/).flatMap(part => [part, element("wbr")]);
  const line = element("li", "rule", element("b", "", name), times, element("small", "", ...path));
  line.title = `applied to ${[...new Set(uses.map(use => use.operation))].join(", ")}`;
  return line;
}

function foldedPasses({ unchanged }) {
  if (!unchanged.length) return [];
  const summary = element("summary", "", `${counted(unchanged.length, "pass", "passes")} without a change`);
  return [element("details", "", summary, ...unchanged.map(name => element("div", "", name)))];
}
