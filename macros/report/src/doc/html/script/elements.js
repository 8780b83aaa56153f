// Making elements. A string always becomes a text node, and is never read as markup.

/** @typedef {Node | string | boolean | undefined} Child The last two stand for nothing. */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const name in attributes) element.setAttribute(name, String(attributes[name]));
  for (const child of children.flat()) {
    if (child && child !== true) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 */
function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 */
function svg(tag, attributes = {}, ...children) {
  const namespace = part("#home svg").namespaceURI;
  return fill(document.createElementNS(namespace, tag), attributes, children);
}

/**
 * An element of `shell.html`.
 * @param {string} selector
 */
function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
function section(title, ...children) {
  return el("section", {}, el("h2", {}, title), ...children);
}

/** @param {(Child | Child[])[]} children */
function note(...children) {
  return el("p", { class: "note" }, ...children);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
function capitalized(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/**
 * @param {Child[]} children
 * @param {string} separator
 */
function separated(children, separator) {
  return children.flatMap((child, at) => (at > 0 ? [separator, child] : [child]));
}

/**
 * A list of labels, each with what it says. One that says nothing is left out.
 * @param {[string, Child][]} entries
 */
function definitionList(entries) {
  const rows = entries.flatMap(([label, content]) =>
    content ? [el("dt", {}, capitalized(label)), el("dd", {}, content)] : [],
  );
  return rows.length > 0 && el("dl", {}, rows);
}

/**
 * A table whose rows are drawn gradually. On a phone, each row becomes a block.
 * @template T
 * @param {T[]} rows
 * @param {Record<string, false | ((row: T) => Child | Child[])>} columns False leaves one out.
 */
function table(rows, columns) {
  if (rows.length === 0) return false;
  const shown = Object.entries(columns).flatMap(([label, cell]) => (cell ? [{ label, cell }] : []));
  const headings = shown.map(({ label }) => el("th", { scope: "col" }, label));
  const body = el("tbody");
  const more = gradually(body, rows, (row) => {
    const cells = shown.map(({ label, cell }) => el("td", { "data-label": label }, cell(row)));
    return el("tr", {}, cells);
  });
  return el(
    "div",
    { class: "list" },
    el("table", {}, el("thead", {}, el("tr", {}, headings)), body),
    more,
  );
}
