import { count, html, Loaded, moment, number, Title } from "../parts.js";
import { useGet } from "../service.js";
import { address } from "../state.js";

export function HealthLine({ status, isGone }) {
  const isIll = isGone || status?.problems.length > 0;
  const well = status && (status.pending ? `Reading ${count(status.pending, "message")}` : "All is well");
  const text = isGone ? "Not answering" : isIll ? count(status.problems.length, "problem") : well;
  return html`<span class="health ${isIll ? "ill" : ""}">${text && html`<a href=${address("health")}>${text}</a>`}</span>`;
}

export function Health({ status }) {
  const spend = useGet("data/spend");
  const words = (code) => code?.replaceAll("_", " ") ?? "";
  const next = (job) => (!job.enabled ? "off" : new Date(job.next_run) <= Date.now() ? "due" : fromNow(job.next_run));
  return html`<${Title}>Health<//>
    ${status?.problems.map((problem) => html`<p class="problem" role="alert">${problem.message}</p>`)}
    ${status?.version && html`
      <p>whyso ${status.version}, on Neo4j ${status.neo4j.version} and ${status.vectors.store} Qdrant.
        ${status.memories !== null && ` This space holds ${count(status.memories, "message")} and ${count(status.facts, "belief")}, past ones included.`}
        ${status.backup ? ` The last backup is from ${moment(status.backup.at)}.` : " There is no backup yet."}</p>
      <${Table} title="Jobs" headings=${["Job", "Outcome", "Last run", "Next"]} rows=${status.jobs.map((job) => [words(job.name), words(job.last_outcome), job.last_run ? fromNow(job.last_run) : "never", next(job)])} />`}
    <${Loaded} from=${spend}>${({ caps, days }) => !days.length ? html`<p class="quiet">Nothing has been spent on a chat model.</p>` : html`
      <${Table} title="Chat model, at most ${count(caps.calls, "call")} and ${count(caps.tokens, "token")} a day" headings=${["Day", "Calls", "Tokens", "Accepted", "Rejected"]}
        rows=${days.map((use) => [use.day, ...[use.calls, use.tokens, use.accepted, use.rejected].map(number)])} />`}
    <//>`;
}

function Table({ title, headings, rows }) {
  return html`<section class="card"><h2>${title}</h2><table>
    <thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table></section>`;
}

function fromNow(time) {
  const minutes = (new Date(time) - Date.now()) / 60000;
  const [unit, length] = Math.abs(minutes) < 90 ? ["minute", 1] : Math.abs(minutes) < 2880 ? ["hour", 60] : ["day", 1440];
  return new Intl.RelativeTimeFormat("en", { numeric: "auto", style: "short" }).format(Math.round(minutes / length), unit);
}
