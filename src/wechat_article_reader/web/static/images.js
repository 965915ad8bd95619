// An article's images. One is requested only once the cache has it: a browser has six connections to a server,
// and requests that waited for a slow image host would take them all.
import { byId, element, pause, post, words } from "./common.js";

const main = byId("article");
const waiting = new Set();
const idOf = (image) => new URL(image.dataset.src, location).searchParams.get("image_id");
let asking = false;

function fail(image, cause = "") {
  const retry = element("button", { className: "image-failed" }, words.image_failed, element("small", {}, cause));
  retry.addEventListener("click", (event) => {
    event.preventDefault(); // the image may be inside a link
    image.removeAttribute("src");
    retry.replaceWith(image);
  });
  waiting.delete(image);
  image.replaceWith(retry);
}

async function askForWaiting() {
  if (asking) return;
  asking = true;
  while (waiting.size) {
    const asked = { article_id: main.dataset.id, revision: main.dataset.revision, image_ids: [...waiting].map(idOf) };
    const finished = await post("/api/page/images", asked).then((response) => response.json(), () => pause(2000));
    for (const image of waiting) {
      const cause = finished?.[idOf(image)];
      if (cause === undefined) continue;
      waiting.delete(image);
      cause ? fail(image, cause) : (image.src = image.dataset.src);
    }
    if (waiting.size) await pause(200);
  }
  asking = false;
}

const nearby = new IntersectionObserver((entries) => {
  for (const { target: image, isIntersecting } of entries) {
    if (!isIntersecting || image.src) waiting.delete(image);
    else if ("cached" in image.dataset) image.src = image.dataset.src;
    else waiting.add(image);
  }
  askForWaiting();
}, { rootMargin: "100% 0px" });

export function setUpImages(toggle) {
  for (const image of main.querySelectorAll("img[data-src]")) {
    const holder = image.closest("p");
    if (holder && !holder.textContent.trim()) holder.classList.add("picture");
    image.addEventListener("load", () => {
      image.classList.add("loaded");
      // Until it is cached, its size is the one that the article states, which may be wrong.
      if (!("cached" in image.dataset)) Object.assign(image, { width: image.naturalWidth, height: image.naturalHeight });
    });
    image.addEventListener("error", () => fail(image));
    nearby.observe(image);
  }
  toggle.checked = localStorage.getItem("images") === "on";
  main.classList.toggle("with-images", toggle.checked);
  toggle.addEventListener("change", () => {
    localStorage.setItem("images", toggle.checked ? "on" : "off");
    main.classList.toggle("with-images", toggle.checked);
  });
}
