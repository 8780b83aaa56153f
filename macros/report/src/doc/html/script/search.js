// Finding definitions and flags by a part of a name or a doc.

/**
 * @typedef {object} SearchEntry
 * @property {string} name
 * @property {string} kind
 * @property {string} doc
 * @property {string} href
 * @property {string[]} others Its aliases, or the spellings of a flag.
 * @property {string[]} names Its name and the others, in lower case.
 * @property {string} text Those and the doc, in lower case.
 */

/** @type {SearchEntry[] | undefined} */
let searchEntries;

function makeSearchEntries() {
  const items = registry.items.map((item) => ({
    name: item.name,
    kind: item.owner === undefined ? item.kind : `member of ${registry.items[item.owner].name}`,
    doc: item.doc,
    href: addressOf(item),
    others: aliases(item),
  }));
  const flags = registry.flags.map((flag) => ({
    name: flag.usage,
    kind: `flag for ${flag.purpose}`,
    doc: registry.docOf(flag),
    href: flag.owner === null ? address("flags") : addressOf(registry.items[flag.owner]),
    others: flag.spellings,
  }));
  return [...items, ...flags].map((entry) => {
    const names = [entry.name, ...entry.others].map((name) => name.toLowerCase());
    return { ...entry, names, text: [...names, entry.doc.toLowerCase()].join(" ") };
  });
}

/**
 * How well an entry fits, where 0 is best, or -1 if it lacks a word.
 * @param {SearchEntry} entry
 * @param {string[]} words
 * @returns {number}
 */
function searchRank({ names, text }, words) {
  const phrase = words.join(" ");
  // A flag is found with a value after it too, as a user would paste it.
  if (names.some((name) => name === phrase || (name.endsWith("=") && phrase.startsWith(name)))) {
    return 0;
  }
  if (!words.every((word) => text.includes(word))) return -1;
  if (names.some((name) => name.startsWith(phrase))) return 1;
  return names.some((name) => words.every((word) => name.includes(word))) ? 2 : 3;
}

/** @param {string} query */
function searchView(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const title = el("h1", {}, "Search");
  if (words.length === 0) return [title, note("Type a part of a name, a flag or a doc.")];

  searchEntries ??= makeSearchEntries();
  const ranks = groupBy(searchEntries, (entry) => searchRank(entry, words));
  const found = [0, 1, 2, 3].flatMap((rank) => ranks.get(rank) ?? []);

  const pattern = new RegExp(
    `(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`,
    "i",
  );
  const marked = (/** @type {string} */ text) =>
    text.split(pattern).map((piece, at) => (at % 2 === 1 ? el("mark", {}, piece) : piece));
  const list = el("ul", { class: "results" });
  const more = gradually(list, found, ({ name, kind, doc, href, others }) => {
    const other = !pattern.test(name) && others.find((it) => pattern.test(it));
    const heading = [
      el("span", { class: "name" }, marked(name)),
      " ",
      other && code("also ", marked(other)),
      " ",
    ];
    const about = [el("span", { class: "faint" }, kind), " ", el("p", {}, marked(doc))];
    return el("li", {}, el("a", { href }, heading, about));
  });
  const status = found.length > 0 ? counted(found.length, "result") : "Nothing was found";
  return [
    title,
    el("p", { class: "note", role: "status" }, `${status} for “${query}”.`),
    list,
    more,
  ];
}
