// An article's history: keeping the original, and saving the record.
import { byId, on, onPress, post } from "./common.js";
import { keepFresh } from "./live.js";
import { makeFile } from "./saving.js";

const { id: article_id, url, kept } = byId("content").dataset;
const reload = keepFresh(["history"]);

onPress("#keep", async () => {
  await post("/api/article/fetch", { url, refresh: true, keep_original: true }).finally(reload);
  return kept;
});
on("click", "#record", () => makeFile("/api/page/record", { article_id }, (job) => {
  byId("recorded").textContent = job.state === "failed" ? "" : job.message; // it stays, so that the hash can be copied
  reload();
}));
