// Follows an instruction through the columns. Nothing here touches the document.

function grouped(pairs) {
  const groups = new Map();
  for (const [key, value] of pairs) {
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(value);
  }
  return groups;
}

/** A column as page.py packs it, with names for the fields and each link in both directions. */
function unpack(column, rules) {
  const rows = column.rows.map(([text, sources, rewrite, line, sharesBundle]) =>
    ({ text, isInstruction: sources !== undefined, sources: sources ?? [], rewrite, line, sharesBundle }));
  const rewrites = column.rewrites.map(([rule, operation, source, previous]) =>
    ({ name: rules[rule][0], place: rules[rule][1], operation, source, previous }));
  return {
    ...column,
    rows,
    rewrites,
    heirs: grouped(rows.flatMap((row, index) => row.sources.map(source => [source, index]))),
    rewritesOf: grouped(rewrites.map((rewrite, index) => [rewrite.source, index])),
    foldedInto: grouped(column.folds),
    foldedFrom: grouped(column.folds.map(([producer, reader]) => [reader, producer])),
  };
}

function linked(rows, links) {
  return [...rows].flatMap(row => links.get(row) ?? []);
}

function closure(rows, links) {
  const found = new Set(rows);
  for (const row of found) for (const next of links.get(row) ?? []) found.add(next);
  return found;
}

function stepBack(column, rows) {
  const sources = new Set(), rewrites = new Set(), gaveWay = [];
  for (const index of rows) {
    const row = column.rows[index];
    row.sources.forEach(source => sources.add(source));
    gaveWay.push(row.sources.slice(1));
    for (let at = row.rewrite; at !== null && !rewrites.has(at); at = column.rewrites[at].previous) rewrites.add(at);
  }
  linked(gaveWay.flat(), column.rewritesOf).forEach(rewrite => rewrites.add(rewrite));
  return [closure(sources, column.foldedFrom), rewrites];
}

function stepForward(column, rows) {
  const carriers = closure(rows, column.foldedInto);
  return [new Set(linked(carriers, column.heirs)), new Set(linked(carriers, column.rewritesOf))];
}

/** For each column: the rows related to the chosen one, and the positions of the pass's rewrites that led to them. */
function trace(columns, start, row) {
  const related = columns.map(() => ({ rows: new Set(), rewrites: new Set() }));
  related[start].rows.add(row);
  for (let at = start; at > 0; at--) {
    [related[at - 1].rows, related[at].rewrites] = stepBack(columns[at], related[at].rows);
  }
  for (let at = start + 1; at < columns.length; at++) {
    [related[at].rows, related[at].rewrites] = stepForward(columns[at], related[at - 1].rows);
  }
  return related;
}
