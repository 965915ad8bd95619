// A file that the server makes: its progress, saving it, and trying again where that can help.
import { announce, byId, element, failure, pause, post, report, request, words } from "./common.js";

const order = (action, { id }) => post("/api/page/queue", { action, job: id });

/** Returns the job once it has ended, or null if it was dismissed. A restart of the server is waited out. */
async function showProgress(job) {
  const text = element("span", {}, words.working);
  const cancel = element("button", { onclick: () => order("dismiss", job).catch(report) }, words.cancel);
  const line = element("p", { className: "row running" }, text, cancel);
  announce("");
  byId("status").append(line);
  try {
    for (let wait = 25; job?.state === "running" || job?.state === "waiting"; wait = Math.min(wait * 1.5, 400)) {
      await pause(wait);
      const known = job;
      job = await request(`/api/page/export?job=${job.id}`).then((reply) => reply.json(), (error) => {
        if (!error.offline) throw error;
        return known;
      });
      text.textContent = job?.message || words.working;
    }
  } finally {
    line.remove();
  }
  return job;
}

async function finish(started, onEnd) {
  const job = await showProgress(started);
  if (!job || job.state === "cancelled") return;
  onEnd?.(job);
  if (job.state !== "failed") element("a", { href: `/api/page/export/file?job=${job.id}`, download: job.label }).click();
  if (job.state !== "failed" && !job.incomplete) return announce(job.kind === "record" ? "" : job.message);
  const retry = () => order("retry", job).then(() => finish({ ...job, state: "waiting" }, onEnd)).catch(report);
  if (job.state === "failed" && !job.can_retry) order("dismiss", job); // the cause is shown here
  announce(failure(job, ...(job.can_retry ? [element("button", { onclick: retry }, words.again)] : [])));
}

export const makeFile = (path, wanted, onEnd) =>
  post(path, wanted).then((reply) => reply.json()).then((job) => finish(job, onEnd)).catch(report);
