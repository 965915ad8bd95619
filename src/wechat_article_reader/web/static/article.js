// The article page: images, code, the outline and the actions.
import { act, download, element, imageRemark, post, words } from "./common.js";
import { summaryNodes } from "./evidence.js";

const byId = (id) => document.getElementById(id);
const main = byId("article");
const { id: article_id, revision, url } = main.dataset;
const thisRevision = { article_id, [main.dataset.current === "true" ? "expected_revision" : "revision"]: revision };
const onClick = (button, work) => button?.addEventListener("click", (event) => act(event, work));
const imagesOn = () => Boolean(byId("images")?.checked);

async function copy(text) {
  await navigator.clipboard.writeText(text).catch(() => Promise.reject({ message: words.copy_failed }));
  return words.copied;
}

function setUpImages(toggle) {
  const images = [...main.querySelectorAll("img[data-src]")];
  for (const image of images) {
    const holder = image.closest("p");
    if (holder && !holder.textContent.trim()) holder.classList.add("picture");
    image.addEventListener("load", () => image.classList.add("loaded"));
    image.addEventListener("error", () => {
      const retry = element("button", { className: "image-failed" }, words.image_failed);
      retry.addEventListener("click", (event) => {
        event.preventDefault();
        retry.replaceWith(image);
        image.src = image.dataset.src;
      });
      image.replaceWith(retry);
    });
  }
  const apply = () => {
    main.classList.toggle("with-images", toggle.checked);
    if (toggle.checked) for (const image of images) image.src ||= image.dataset.src;
  };
  toggle.checked = localStorage.getItem("images") === "on";
  toggle.addEventListener("change", () => {
    localStorage.setItem("images", toggle.checked ? "on" : "off");
    apply();
  });
  apply();
}

function setUpOutline(outline) {
  const links = [...outline.querySelectorAll("a")];
  const starts = links.map((link) => byId(link.hash.slice(1)));
  const beside = matchMedia("(min-width: 1200px)");
  const fold = () => (outline.firstElementChild.open = beside.matches);
  const follow = () => {
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.body.scrollHeight - 2;
    const line = atEnd ? innerHeight : 100;
    const current = links[Math.max(starts.findLastIndex((start) => start.getBoundingClientRect().top < line), 0)];
    if (current.ariaCurrent) return;
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
    if (beside.matches) outline.scrollTop = current.offsetTop - outline.clientHeight / 2;
  };
  beside.addEventListener("change", fold);
  addEventListener("scroll", follow, { passive: true });
  fold();
  follow();
}

function showSummary(summary) {
  byId("summary-body").replaceChildren(...summaryNodes(summary));
  byId("summary").hidden = false;
  byId("summarise")?.remove();
}

if (byId("images")) setUpImages(byId("images"));
if (byId("outline")) setUpOutline(byId("outline"));
if (JSON.parse(main.dataset.summary)) showSummary(JSON.parse(main.dataset.summary));

for (const pre of main.querySelectorAll("pre")) {
  const button = element("button", {}, words.copy);
  const holder = element("div", { className: "code" });
  onClick(button, () => copy(pre.textContent));
  pre.replaceWith(holder);
  holder.append(pre, button);
}

onClick(byId("copy"), async () => {
  const response = await post("/api/article/export", { ...thisRevision, include_images: imagesOn() });
  return `${await copy(await response.text())} ${imageRemark(response)}`;
});
for (const button of main.querySelectorAll("[data-format]")) {
  const zip = "zip" in button.dataset;
  onClick(button, () => {
    const choice = { format: button.dataset.format, include_images: zip || imagesOn(), download_images: zip };
    return download("/api/article/export", { ...thisRevision, ...choice }).finally(closeMenus);
  });
}
onClick(byId("refresh"), async () => {
  const article = await (await post("/api/article/fetch", { url, refresh: true })).json();
  if (article.revision === revision) return words.unchanged;
  location.assign(`/articles/${article.article_id}`);
});
byId("summarise")?.addEventListener("click", ({ target }) => {
  byId("summary").hidden = false;
  target.ariaExpanded = "true";
  byId("summary").focus();
});
onClick(byId("send"), async () => {
  showSummary(await (await post("/api/article/summarize", thisRevision)).json());
  byId("summary").focus();
});

function closeMenus(inside = null) {
  for (const menu of main.querySelectorAll(".menu[open]")) menu.open = menu.contains(inside);
}
addEventListener("click", ({ target }) => closeMenus(target));
addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
