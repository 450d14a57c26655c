// The page's state: the function, the chosen instruction and the open columns. The address keeps all three.

const data = JSON.parse(byId("data").textContent);
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20, Home: -Infinity, End: Infinity };
let columns, views, passList, chosen;

function showFunction(index) {
  const shown = data.functions[index];
  byId("function").selectedIndex = index;
  document.title = `${shown.name} · ${data.file} · gisel view`;
  columns = shown.columns.map(column => unpack(column, data.rules));
  views = columns.map((column, at) => new ColumnView(column, at, row => choose({ at, row }), () => toggle(at)));
  passList = new PassList(columns, goTo);
  byId("columns").replaceChildren(...views.map(view => view.element));
  byId("columns").scrollLeft = 0;
  showVerdict(shown);
  const blamed = columns.findIndex(column => column.blamed.length);
  choose(blamed < 0 ? null : { at: blamed, row: columns[blamed].blamed[0] });
  const faulty = columns.findIndex(column => column.error || column.name === shown.verdict?.pass);
  views[faulty]?.element.scrollIntoView({ inline: "nearest" });
}

function choose(place) {
  chosen = place;
  const related = place && trace(columns, place.at, place.row);
  views.forEach((view, at) => view.highlight(related?.[at].rows ?? new Set(), at === place?.at ? place.row : null));
  passList.tell(related);
  const row = place && columns[place.at].rows[place.row];
  const whence = row && `in ${columns[place.at].name}${row.line ? `, from line ${row.line}` : ""}`;
  const hint = "Click an instruction to see what it came from and what it became.";
  byId("selection").replaceChildren(...(row ? [element("code", "", row.text), element("small", "", whence)] : [hint]));
  remember();
}

function setOpen(changed, open) {
  changed.forEach(view => (view.isOpen = open));
  views.forEach(view => view.reveal());
  remember();
}

function toggle(at) {
  setOpen([views[at]], !views[at].isOpen);
}

function goTo(at) {
  setOpen([views[at]], true);
  views[at].element.scrollIntoView({ inline: "nearest" });
  views[at].body.focus({ preventScroll: true });
}

function follow(from, direction) {
  let at = from + direction;
  while (views[at] && !views[at].isOpen) at += direction;
  if (!views[at]) return;
  if (views[at].principal !== null) choose({ at, row: views[at].principal });
  goTo(at);
}

function onKey(event) {
  if (event.key === "Escape") return choose(null);
  const view = views[event.target.closest(".column")?.dataset.position];
  if (!view || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key in STEPS && view.isOpen && view.column.rows.length) {
    const steps = STEPS[event.key], edge = event.key === "Home" || event.key === "End";
    const row = view.principal === null && !edge
      ? view.instructionFrom(-1, 1)
      : view.instructionFrom(view.principal ?? view.instructionFrom(-1, 1), steps);
    if (row !== null) choose({ at: view.position, row });
    view.body.focus({ preventScroll: true });
  } else if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
    follow(view.position, event.key === "ArrowLeft" ? -1 : 1);
  } else if (event.key === "c") {
    toggle(view.position);
    view.heading.focus();
  } else {
    return;
  }
  event.preventDefault();
}

function remember() {
  const parts = [`function=${byId("function").selectedIndex}`], open = views.filter(view => view.isOpen);
  if (open.length < views.length) parts.push(`open=${open.map(view => view.position)}`);
  if (chosen) parts.push(`at=${chosen.at},${chosen.row}`);
  history.replaceState(null, "", `#${parts.join("&")}`);
}

/** The page may have been written anew since the address was made, so what no longer fits is passed over. */
function restore() {
  const saved = new URLSearchParams(location.hash.slice(1));
  const numbers = name => saved.get(name)?.split(",").map(text => parseInt(text));
  const [index] = numbers("function") ?? [], [at, row] = numbers("at") ?? [], open = numbers("open");
  const firstBad = data.functions.findIndex(each => statusOf(each).kind === "bad");
  showFunction(data.functions[index] ? index : Math.max(firstBad, 0));
  if (open) setOpen(views.filter(view => !open.includes(view.position)), false);
  if (columns[at]?.rows[row]?.isInstruction) choose({ at, row });
}

byId("file").textContent = `${data.file} · ${data.settings}`;
for (const each of data.functions) {
  const status = statusOf(each);
  byId("function").add(new Option(status.kind === "bad" ? `${each.name} (${status.text})` : each.name));
}
byId("function").addEventListener("change", event => showFunction(event.target.selectedIndex));
byId("expand").addEventListener("click", () => setOpen(views, true));
byId("collapse").addEventListener("click", () => {
  setOpen(views.slice(1, -1), false);
  setOpen([views[0], views.at(-1)], true);
});
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", restore);
restore();
