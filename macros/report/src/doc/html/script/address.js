// Addresses, such as `#member/Feature/sse4.2`, and the definitions that they name.

const TYPE_KINDS = ["enum", "property group", "subset"];

/** @param {string[]} parts */
function address(...parts) {
  // A fragment may hold these as they are, and they read better so.
  const encode = (/** @type {string} */ part) =>
    encodeURIComponent(part).replace(/%2B|%3A|%3D/g, decodeURIComponent);
  return `#${parts.map(encode).join("/")}`;
}

/** @param {Item} item */
function addressOf(item) {
  if (item.owner !== undefined) {
    return address("member", registry.items[item.owner].name, item.name);
  }
  return address(TYPE_KINDS.includes(item.kind) ? "type" : item.kind, item.name);
}

/** The parts of the address that the browser shows. */
function currentAddress() {
  return location.hash.slice(1).split("/").map(decodePart);
}

/** @param {string} part */
function decodePart(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    // Someone typed a `%` that starts no escape.
    return part;
  }
}

/** An address names something that the page lacks. */
class NotFound extends Error {
  /**
   * @param {string} noun
   * @param {string} word
   */
  constructor(noun, word) {
    super(`There is no ${noun} named “${word}”.`);
    this.word = word;
  }
}

/**
 * Finds a definition by its name or an alias.
 * @param {Item[]} items
 * @param {string} noun
 * @param {string} name
 */
function lookUp(items, noun, name) {
  const item =
    items.find((it) => it.name === name) ?? items.find((it) => aliases(it).includes(name));
  if (!item) throw new NotFound(noun, name);
  return item;
}
