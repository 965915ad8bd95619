// The chosen articles, in order. The choice outlasts paging, filtering, reloading and going back.
import { byId, element, on, onPress, post, report, request, say, words } from "./common.js";
import { chooseDownload } from "./download.js";

const rows = () => [...document.querySelectorAll(".articles li")];
const entry = (row) => ({ ...row.dataset, title: row.querySelector("a").textContent });
/** Each article is `{id, title, published}`. They are kept oldest first until `arranged`. */
const load = () => JSON.parse(sessionStorage.getItem("chosen")) ?? { articles: [], arranged: false };

function store(articles, arranged) {
  if (!arranged) articles.sort((a, b) => (a.published ?? "").localeCompare(b.published ?? ""));
  sessionStorage.setItem("chosen", JSON.stringify({ articles, arranged: arranged && articles.length > 0 }));
  showSelection();
}

/** `inOrder` says that the added articles have an order of their own, as a paste or an album has. */
function select(added, inOrder = false) {
  const { articles, arranged } = load();
  store([...new Map([...articles, ...added].map((each) => [each.id, each])).values()], arranged || inOrder);
}

export function unselect(ids) {
  const { articles, arranged } = load();
  store(articles.filter(({ id }) => !ids.includes(id)), arranged);
}

export function showSelection() {
  const chosen = new Set(load().articles.map(({ id }) => id));
  for (const row of rows()) row.querySelector("input").checked = chosen.has(row.dataset.id);
  const shown = rows().filter((row) => chosen.has(row.dataset.id)).length;
  if (byId("all")) Object.assign(byId("all"), { checked: shown === rows().length, indeterminate: shown % rows().length });
  const hidden = chosen.size - shown;
  byId("selected").textContent = say(hidden ? "elsewhere" : "selected", { count: chosen.size, hidden });
  byId("selection").hidden = !chosen.size;
}

// The list of the selection, in which it is put in order. A row that is unticked stays until the list is closed.
const list = byId("order");
const itemOf = new WeakMap();
let dragged;

function showOrder() {
  list.replaceChildren(...load().articles.map((article) => {
    const row = byId("order-row").content.firstElementChild.cloneNode(true);
    row.querySelector("label").append(element("span", {}, article.title || words.untitled));
    itemOf.set(row, article);
    return row;
  }));
}

function storeOrder(arranged = true) {
  store([...list.children].filter((row) => row.querySelector("input").checked).map((row) => itemOf.get(row)), arranged);
}

on("click", "#selected", showOrder);
on("change", "#order input", () => storeOrder(load().arranged));
on("click", "#order button", (button) => {
  const row = button.closest("li");
  // The neighbour is what moves, so that the button keeps the focus.
  if (button.value === "up" && row.previousElementSibling) row.after(row.previousElementSibling);
  if (button.value === "down" && row.nextElementSibling) row.before(row.nextElementSibling);
  row.scrollIntoView({ block: "nearest" });
  storeOrder();
});
on("dragstart", "#order li", (row) => (dragged = row));
on("dragend", "#order li", () => {
  dragged = null;
  storeOrder();
});
on("dragover", "#order li", (row, event) => {
  if (!dragged) return;
  event.preventDefault();
  const { top, height } = row.getBoundingClientRect();
  if (row !== dragged) event.clientY < top + height / 2 ? row.before(dragged) : row.after(dragged);
});
on("click", "#by-date", () => {
  store(load().articles, false);
  showOrder();
});
on("click", "#reverse", () => {
  store(load().articles.reverse(), true);
  showOrder();
});
addEventListener("click", ({ target }) => target.closest("#selection details") || (byId("selected").parentNode.open = false));

const tick = (box, articles) => (box.checked ? select(articles) : unselect(articles.map(({ id }) => id)));
const ids = () => load().articles.map(({ id }) => id);

async function selectMatches(wanted = () => true) {
  const { articles, in_order } = await (await request(`/api/page/matches${location.search}`)).json();
  select((in_order ? articles : articles.reverse()).filter(wanted), in_order);
}

on("change", ".articles input", (box) => tick(box, [entry(box.closest("li"))]));
on("change", "#all", (box) => {
  const shown = rows().map(entry).reverse(); // so that those of one date stay in the order of their arrival
  if (!box.checked || !byId("albums").value) return tick(box, shown);
  selectMatches(({ id }) => shown.some((each) => each.id === id)).catch(report); // in the album's order
});
on("click", "#clear", () => store([], false));
on("click", "#select-arrived", ({ dataset }) => select(JSON.parse(dataset.articles).map(([id, title]) => ({ id, title })), true));
onPress("#every", () => selectMatches());
onPress("#to-folder", async () => {
  await post("/api/page/sync", { article_ids: ids() });
  location.assign("/folder");
});
on("click", "#export", () => {
  const selection = Object.fromEntries(load().articles.map(({ id, title }) => [id, title || words.untitled]));
  chooseDownload({ selection }, (job) => unselect(job.missing));
});
select(rows().filter((row) => row.querySelector("input").checked).map(entry)); // ticked before this script ran
