// An article's images. One is requested only once the cache has it: a browser has six connections to a server,
// and requests that waited for a slow image host would take them all.
import { byId, element, pause, post, words } from "./common.js";

const main = byId("article");
/** The addresses that each element near the screen still waits for: an image's one, or a box's backgrounds. */
const waiting = new Map();
const named = (address) => Object.fromEntries(new URL(address, location).searchParams);
const areOn = () => main.classList.contains("with-images");
let asking = false;

function fail(image, cause = "") {
  const retry = element("button", { className: "image-failed" }, words.image_failed, element("small", {}, cause));
  retry.addEventListener("click", (event) => {
    event.preventDefault(); // the image may be inside a link
    image.removeAttribute("src");
    retry.replaceWith(image);
    nearby.observe(image);
  });
  waiting.delete(image);
  image.replaceWith(retry);
}

function arrive(node, address, cause) {
  if (node.dataset.src) cause ? fail(node, cause) : (node.src = address);
  else if (!cause && areOn()) node.style.setProperty(`--${named(address).image_id}`, `url("${address}")`);
}

async function askForWaiting() {
  if (asking) return;
  asking = true;
  while (waiting.size) {
    const wanted = [...waiting.values()].flatMap((addresses) => [...addresses].map(named));
    const [{ article_id, revision }] = wanted; // the page of what changed has two revisions, which take turns
    const image_ids = wanted.filter((each) => each.revision === revision).map((each) => each.image_id);
    const finished = await post("/api/page/images", { article_id, revision, image_ids }).then((reply) => reply.json(), () => pause(2000));
    for (const [node, addresses] of waiting) {
      for (const address of addresses) {
        const cause = named(address).revision === revision ? finished?.[named(address).image_id] : undefined;
        if (cause === undefined) continue;
        addresses.delete(address);
        arrive(node, address, cause);
      }
      if (!addresses.size) waiting.delete(node);
    }
    if (waiting.size) await pause(100);
  }
  asking = false;
}

const nearby = new IntersectionObserver((entries) => {
  for (const { target: node, isIntersecting } of entries) {
    if (!isIntersecting || node.src || !areOn()) waiting.delete(node);
    else if ("cached" in node.dataset) node.src = node.dataset.src;
    else waiting.set(node, new Set((node.dataset.src ?? node.dataset.background).split(" ")));
  }
  askForWaiting();
}, { rootMargin: "100% 0px" });

function switchImages(on) {
  main.classList.toggle("with-images", on);
  nearby.disconnect();
  waiting.clear();
  if (on) return main.querySelectorAll("img[data-src], [data-background]").forEach((node) => nearby.observe(node));
  for (const box of main.querySelectorAll("[data-background]")) box.style.cssText = box.dataset.style ?? "";
}

export function setUpImages(toggle) {
  for (const image of main.querySelectorAll("img[data-src]")) {
    const holder = image.closest("p:not(.layout *)");
    if (holder && !holder.textContent.trim()) holder.classList.add("picture");
    image.addEventListener("load", () => {
      image.classList.add("loaded");
      // Until it is cached, its size is the one that the article states, which may be wrong.
      if (!("cached" in image.dataset)) Object.assign(image, { width: image.naturalWidth, height: image.naturalHeight });
    });
    image.addEventListener("error", () => fail(image));
  }
  switchImages((toggle.checked = localStorage.getItem("images") === "on"));
  toggle.addEventListener("change", () => {
    localStorage.setItem("images", toggle.checked ? "on" : "off");
    switchImages(toggle.checked);
  });
}
