// The window that the bookmarklet opens. It takes one page, from the WeChat tab that opened it and from nobody else.
import { byId, failure, request } from "./common.js";

const WECHAT = "https://mp.weixin.qq.com";
const heading = byId("receiving");
const timer = setTimeout(giveUp, opener ? 5000 : 0);

function giveUp() {
  removeEventListener("message", receive);
  heading.hidden = true;
  byId("nothing").hidden = false;
}

async function receive({ origin, source, data }) {
  if (origin !== WECHAT || source !== opener || typeof data?.page !== "string") return;
  clearTimeout(timer);
  removeEventListener("message", receive);
  const body = new FormData();
  body.append("file", new Blob([data.page]), heading.dataset.name);
  try {
    const job = await (await request("/api/page/files", { method: "POST", body })).json();
    if (job.state === "failed") throw job;
    location.replace(job.article_id ? `/articles/${job.article_id}?arrived=${job.status}` : "/");
  } catch (error) {
    error.offline ? giveUp() : heading.replaceWith(failure(error));
  }
}

addEventListener("message", receive);
opener?.postMessage("ready", WECHAT);
