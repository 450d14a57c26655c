// Makes elements. A string always becomes a text node, so no text of the user's is ever read as markup.

const byId = id => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

const TOKENS = new RegExp([
  /(?<faint> :: .*| \/\/ .*| ; .*|, implicit.*|:\w+(?:\([^()]*\))?(?=,| =)|(?<=\w)\((?:[sp]\d+|<[^>]*>)\))/,
  /(?<virtual>%(?:"[^"]*"|[-\w.]+))/,
  /(?<physical>\$\w+|@(?:"[^"]*"|[-\w.$]+))/,
  /(?<opcode>(?<![\w.])[A-Z]\w+|(?<=^| = )[a-z][\w.]*\b(?![-\w.]| [$%]\S*(?: =|,.* =)| (?:\w+ )*[A-Z]))/,
  /(?<number>(?<![\w.])#?-?\d[\w.]*)/,
].map(part => part.source).join("|"), "g");
const LONGEST_COLOURED = 2000;

function coloured(text) {
  const pieces = [];
  let end = 0;
  for (const found of text.slice(0, LONGEST_COLOURED).matchAll(TOKENS)) {
    const kind = Object.keys(found.groups).find(name => found.groups[name] !== undefined);
    pieces.push(text.slice(end, found.index), element("span", kind, found[0]));
    end = found.index + found[0].length;
  }
  return [...pieces, text.slice(end)];
}
