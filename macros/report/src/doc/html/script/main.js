// Draws the view that the address names, and handles the search box, the keys and the history.

const searchBox = /** @type {HTMLInputElement} */ (part("#search"));

/** @type {Map<string, (item: Item) => Child[]>} By the first part of the address. */
const ITEM_VIEWS = new Map([
  ["attribute", attributeView],
  ["type", typeView],
  ["target", targetView],
  ["pipeline", pipelineView],
  ["scope", scopeView],
  ["preset", plainView],
  ["rule", plainView],
  ["force", plainView],
  ["pass", plainView],
]);

/**
 * @param {string[]} parts Of an address.
 * @returns {Child[]}
 */
function view([first, ...rest]) {
  const [name = "", member = ""] = rest;
  if (first === "") return overview();
  if (first === "search") return searchView(rest.join("/"));
  if (first === "matrix") return matrixView(rest);
  if (first === "compare") return compareView(rest);
  if (first === "member") {
    const named = lookUp(registry.ofKind(...TYPE_KINDS), "type", name);
    const type = registry.named(named, "subset of")[0] ?? named;
    return memberView(type, lookUp(registry.members(type), `member of ${type.name}`, member));
  }
  const [list, draw] = [listings().get(first), ITEM_VIEWS.get(first)];
  if (list) return listView(list);
  if (!draw) throw new NotFound("view", first);
  return draw(lookUp(registry.ofKind(...(first === "type" ? TYPE_KINDS : [first])), first, name));
}

/** @param {string[]} parts */
function viewOrNotFound(parts) {
  try {
    return view(parts);
  } catch (error) {
    if (!(error instanceof NotFound)) throw error;
    const search = el("a", { href: address("search", error.word) }, "Search for it");
    return [el("h1", {}, "Not found"), el("p", { class: "doc" }, error.message, " ", search, ".")];
  }
}

/** @type {Map<number, number>} How far each entry of the history was scrolled, by its random state. */
const scrollOffsets = new Map();
let shownEntry = 0;

function show() {
  const main = part("main");
  const [first, ...rest] = currentAddress();
  const focused = document.activeElement;
  const focusedControl = main.contains(focused) && focused?.id;
  scrollOffsets.set(shownEntry, scrollY);

  cancelTasks();
  main.replaceChildren();
  fill(main, { "data-view": first }, [viewOrNotFound([first, ...rest])]);
  document.title = first === "" ? "Definitions" : `${part("h1").textContent} · Definitions`;
  for (const anchor of part("nav").querySelectorAll("a")) {
    anchor.ariaCurrent = anchor.hash === address(first) ? "page" : null;
  }
  const query = first === "search" ? rest.join("/") : "";
  if (searchBox.value !== query) searchBox.value = query;

  // The keyboard stays in the control that changed the address, or else starts at the new view.
  const control = focusedControl ? document.getElementById(focusedControl) : null;
  if (focused !== searchBox || first !== "search") (control ?? main).focus({ preventScroll: true });

  if (history.state === null) history.replaceState(Math.random(), "");
  shownEntry = history.state;
  const offset = scrollOffsets.get(shownEntry) ?? 0;
  scrollTo(0, offset);
  if (scrollY < offset) whenDrawn(() => scrollTo(0, offset));
}

/** A search is one entry of the history, however many keys it takes. */
function searchAsTyped() {
  const wanted = address("search", searchBox.value);
  if (currentAddress()[0] === "search") history.replaceState(Math.random(), "", wanted);
  else history.pushState(Math.random(), "", wanted);
  show();
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const focused = /** @type {HTMLElement} */ (event.target);
  const results = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".results a"));
  const stops = [searchBox, ...results];
  const at = stops.indexOf(focused);
  if (event.key === "/" && !focused.matches("input:not([type=checkbox])")) {
    searchBox.focus();
    searchBox.select();
  } else if (at >= 0 && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if (at === 0 && event.key === "Enter") {
    stops[1]?.click();
  } else {
    return;
  }
  event.preventDefault();
}

function drawNavigation() {
  const titles = [...listings().values()].map((it) => it.title);
  const tools = [hasMatrix() && "Matrix", registry.targets().length > 1 && "Compare"];
  const links = [...titles, ...tools].map(
    (title) => title && el("a", { href: address(title.toLowerCase()) }, title),
  );
  fill(part("nav"), {}, links);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
addEventListener("keydown", handleKey);
searchBox.addEventListener("input", searchAsTyped);
part("#skip").addEventListener("click", () => part("main").focus());
drawNavigation();
show();
