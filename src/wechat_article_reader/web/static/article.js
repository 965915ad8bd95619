// The article page: the outline, code, and the actions.
import { announce, applyStyles, byId, element, on, onPress, parsed, post, request, update, words } from "./common.js";
import { chooseDownload } from "./download.js";
import { highlight } from "./evidence.js";
import { setUpImages } from "./images.js";
import { jump, returnToPlace } from "./place.js";

const main = byId("article");
const { id: article_id, revision, url, newest } = main.dataset;
const thisRevision = { article_id, revision };
const beside = matchMedia("(min-width: 1200px)");
const openChanged = (id) => location.assign(`/articles/${id}?arrived=changed`);
const showAgain = async (...ids) => update(await parsed(await request(location.href)), ...ids);

async function copy(text) {
  await navigator.clipboard.writeText(text).catch(() => Promise.reject({ message: words.copy_failed }));
  return words.copied;
}

function setUpOutline(details) {
  const list = details.lastElementChild;
  for (const link of list.querySelectorAll("a")) byId(link.hash.slice(1)) || link.remove();
  const links = [...list.querySelectorAll("a")];
  if (!links.length) return byId("outline").remove();
  const starts = links.map((link) => byId(link.hash.slice(1)));
  const follow = () => {
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.body.scrollHeight - 2;
    const line = atEnd ? innerHeight : 100;
    const current = links[Math.max(starts.findLastIndex((start) => start.getBoundingClientRect().top < line), 0)];
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
    list.scrollTop = current.offsetTop - list.clientHeight / 2;
  };
  on("click", "#outline a", (link, event) => {
    event.preventDefault();
    details.open = beside.matches;
    const start = starts[links.indexOf(link)];
    jump(() => start.scrollIntoView());
    start.tabIndex = -1;
    start.focus({ preventScroll: true }); // or the keys would scroll the outline
  });
  beside.addEventListener("change", () => (details.open = beside.matches));
  details.addEventListener("toggle", follow);
  addEventListener("scroll", follow, { passive: true });
  details.open = beside.matches;
}

function closeMenus(inside = null) {
  const menus = main.querySelectorAll(beside.matches ? ".menu[open]" : ".menu[open], #outline [open]");
  for (const menu of menus) menu.open = menu.contains(inside);
}

onPress(".code button", (button) => copy(button.nextElementSibling.textContent));
onPress("#copy", async ({ dataset }) => {
  const include_images = Boolean(byId("images")?.checked);
  const copied = await copy(await (await post("/api/article/export", { ...thisRevision, include_images })).text());
  return (include_images ? dataset.linked : dataset.leftOut) ?? copied;
});
onPress("#refresh", async () => {
  // Either way the mark on an article that is gone may have come or left.
  const article = await (await post("/api/article/fetch", { url, refresh: true }).finally(() => showAgain("notes"))).json();
  if (article.revision === newest) return words.unchanged;
  openChanged(article.article_id);
});
onPress("#send", async () => {
  try {
    await post("/api/article/summarize", { article_id, expected_revision: revision });
  } catch (error) {
    if (error.code === "reading_changed") return openChanged(article_id); // refreshed in another tab
    throw error;
  }
  await showAgain("summary", "with-summary");
  byId("summarise").remove();
  byId("summary").focus({ preventScroll: true });
});
onPress("#open-album", async ({ dataset }) => {
  const { id } = await (await post("/api/page/series/open", { url: dataset.url })).json();
  location.assign(`/series?${new URLSearchParams({ id })}`);
});
on("change", "#look", ({ value }) => {
  document.cookie = `look=${value}; path=/; max-age=31536000; samesite=lax`;
  const address = new URL(location);
  address.searchParams.delete("look");
  location.replace(address);
});
on("click", "#choose-download", () => chooseDownload(thisRevision));
on("click", "#summarise", (button) => {
  byId("summary").hidden = false;
  button.ariaExpanded = "true";
  byId("summary").focus();
});
on("click", ".quote", ({ textContent, dataset }) => jump(() => highlight(textContent, +dataset.start, +dataset.end)));
addEventListener("click", ({ target }) => closeMenus(target));
addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());

applyStyles();
for (const pre of main.querySelectorAll("pre:not(.layout *)")) {
  const holder = element("div", { className: "code" }, element("button", { className: "plain" }, words.copy));
  pre.replaceWith(holder);
  holder.append(pre);
}
if (byId("images")) setUpImages(byId("images"));
if (byId("outline")) setUpOutline(byId("outline").firstElementChild);
if (byId("arrival")) {
  const arrival = byId("arrival").content.firstElementChild;
  history.replaceState(null, "", byId("arrival").dataset.address);
  announce(arrival, { lasting: Boolean(arrival.querySelector("a")) });
}
returnToPlace();
