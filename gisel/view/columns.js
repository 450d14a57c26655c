// One column on the screen. Rows past the first few hundred are made only when they come near the eye.

const CHUNK = 100, EAGER_CHUNKS = 4, ROW_HEIGHT = 20;

class ColumnView {
  constructor(column, position, onSelect, onToggle) {
    this.column = column;
    this.position = position;
    this.shown = new Map();
    this.related = new Set();
    this.chosen = null;
    this.blamed = new Set(column.blamed);
    this.badge = element("span", "badge");
    const count = column.rows.filter(row => row.isInstruction).length;
    const detail = column.error ? column.title : `${counted(count, "instruction")} · ${column.title}`;
    this.heading = button("heading", onToggle, element("b", "", column.name), this.badge, element("small", "", detail));
    this.heading.title = column.title;
    this.body = column.error ? element("pre", "error", column.error) : this.makeList(onSelect);
    this.body.tabIndex = 0;
    this.element = element("section", "column", this.heading, this.body);
    this.element.dataset.position = position;
    this.element.classList.toggle("faulty", Boolean(column.error || column.blamed.length));
    this.isOpen = true;
  }

  get isOpen() {
    return !this.element.classList.contains("collapsed");
  }

  set isOpen(open) {
    this.element.classList.toggle("collapsed", !open);
    this.heading.setAttribute("aria-expanded", open);
  }

  makeList(onSelect) {
    const list = element("div", "rows");
    list.setAttribute("role", "listbox");
    list.setAttribute("aria-label", this.column.name);
    list.addEventListener("click", event => {
      const row = event.target.closest(".instruction");
      if (row) onSelect(Number(row.dataset.row));
    });
    const onSight = entries => entries.forEach(entry => entry.isIntersecting && this.fill(entry.target));
    const watcher = new IntersectionObserver(onSight, { root: list, rootMargin: "600px" });
    for (let start = 0; start < this.column.rows.length; start += CHUNK) {
      const chunk = list.appendChild(element("div"));
      chunk.dataset.start = start;
      chunk.style.height = `${Math.min(CHUNK, this.column.rows.length - start) * ROW_HEIGHT}px`;
      if (start < EAGER_CHUNKS * CHUNK) this.fill(chunk);
      else watcher.observe(chunk);
    }
    return list;
  }

  fill(chunk) {
    if (!chunk || chunk.firstChild) return;
    const start = Number(chunk.dataset.start);
    chunk.append(...this.column.rows.slice(start, start + CHUNK).map((row, index) => this.makeRow(row, start + index)));
    chunk.style.height = "";
  }

  makeRow(row, index) {
    if (!row.isInstruction) return element("div", row.text.startsWith(" ") ? "row aside" : "row label", row.text);
    const made = element("div", "row instruction", ...coloured(row.text));
    made.id = `row-${this.position}-${index}`;
    made.setAttribute("role", "option");
    made.dataset.row = index;
    if (this.position === 0) made.dataset.line = row.line;
    made.classList.toggle("joins-above", Boolean(row.sharesBundle));
    made.classList.toggle("joins-below", Boolean(this.column.rows[index + 1]?.sharesBundle));
    made.classList.toggle("blamed", this.blamed.has(index));
    this.shown.set(index, made);
    this.paint(index);
    return made;
  }

  paint(index) {
    this.shown.get(index)?.classList.toggle("related", this.related.has(index));
    this.shown.get(index)?.setAttribute("aria-selected", index === this.chosen);
  }

  highlight(related, chosen) {
    const stale = this.related;
    [this.related, this.chosen] = [related, chosen];
    for (const index of [...stale, ...related]) this.paint(index);
    this.badge.textContent = related.size || "";
    if (chosen === null) this.body.removeAttribute("aria-activedescendant");
    else this.body.setAttribute("aria-activedescendant", `row-${this.position}-${chosen}`);
    this.reveal();
  }

  /** The last of several is most often the one that gives the result; those before it prepare its operands. */
  get principal() {
    return this.chosen ?? (this.related.size ? [...this.related].reduce((a, b) => Math.max(a, b)) : null);
  }

  reveal() {
    const index = this.principal;
    if (index === null || !this.isOpen) return;
    for (const near of [-1, 0, 1]) this.fill(this.body.children[Math.floor(index / CHUNK) + near]);
    const row = this.shown.get(index).getBoundingClientRect(), list = this.body.getBoundingClientRect();
    if (row.top >= list.top && row.bottom <= list.bottom) return;
    if (this.chosen === null) this.body.scrollTop += row.top - list.top - list.height * 0.6;
    else this.shown.get(index).scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** The instruction that is `steps` from the row `start`, or the furthest one that way. */
  instructionFrom(start, steps) {
    const rows = this.column.rows, direction = Math.sign(steps);
    let found = rows[start] ? start : null;
    for (let at = start + direction, left = Math.abs(steps); left && rows[at]; at += direction) {
      if (rows[at].isInstruction) [found, left] = [at, left - 1];
    }
    return found;
  }
}
