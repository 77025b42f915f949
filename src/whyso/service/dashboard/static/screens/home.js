import { act } from "../acts.js";
import { count, FactRow, html, itemAddress, KINDS, Loaded, number, Start, Title } from "../parts.js";
import { useGet } from "../service.js";
import { address } from "../state.js";
import { AgentsChange } from "./changes.js";
import { EVERYWHERE } from "./lists.js";
import { Question, questionsIn } from "./review.js";

const FIRST_FEW = 2;
const FEW_BELIEFS = 5; // all of which are in view anyway
const RECENT_MS = 7 * 86_400_000;

export function Home({ space, status, review }) {
  const overview = useGet("data/overview", { space });
  const changes = useGet("/v1/changes", { space }).data?.changes ?? [];
  const recent = changes.filter((change) => Date.now() - new Date(change.at) < RECENT_MS).reverse();
  return html`<${Title}>What whyso knows about you<//>
    <div class="groups">
      <${NeedsYou} questions=${review.data ? questionsIn(review.data) : []} changes=${recent} />
      ${overview.data?.total > FEW_BELIEFS && html`<${Group} title="New" facts=${overview.data.latest} all=${address("beliefs")} count=${overview.data.total} />`}
    </div>
    <${Loaded} from=${overview}>${({ total, groups, pending }) => html`
      ${!total && status?.memories === 0 && html`<${Start} />`}
      ${!total && status?.memories > 0 && html`<p>No lasting thing has been noticed yet in <a href=${address("messages")}>${count(status.memories, "message")}</a>.</p>`}
      <${Add} />
      <div class="groups">
        ${Object.keys(KINDS).flatMap((kind) => groups.filter((group) => group.kind === kind)).map((group) => html`
          <${Group} ...${group} title=${KINDS[group.kind]} without="kind" all=${address("beliefs", { kind: group.kind, project: EVERYWHERE })} />`)}
        ${groups.filter((group) => group.project).map((group) => html`
          <${Group} ...${group} title="Project ${group.project}" without="project" all=${address("beliefs", { project: group.project })} />`)}
        ${pending.length > 0 && html`<${HandOffs} entries=${pending} />`}
      </div>`}
    <//>`;
}

function NeedsYou({ questions, changes }) {
  return questions.length + changes.length > 0 && html`<section class="card attention">
    <h2>Needs you</h2>
    <ul class="rows">
      ${questions.slice(0, FIRST_FEW).map((question) => html`<${Question} key=${question.token} question=${question} />`)}
      ${changes.slice(0, FIRST_FEW).map((change) => html`<${AgentsChange} key=${change.id} change=${change} />`)}
    </ul>
    ${questions.length > FIRST_FEW && html`<a class="more" href=${address("review")}>All ${count(questions.length, "question")}</a>`}
    ${changes.length > FIRST_FEW && html`<a class="more" href=${address("changes")}>All that agents have changed</a>`}
  </section>`;
}

function Group({ title, facts, count, all, without }) {
  return html`<section class="card">
    <h2>${title}</h2>
    <ul class="rows">${facts.map((fact) => html`<${FactRow} key=${fact.id} fact=${fact} without=${without} />`)}</ul>
    ${count > facts.length && html`<a class="more" href=${all} aria-label="${title}: all ${number(count)}">All ${number(count)}</a>`}
  </section>`;
}

function HandOffs({ entries }) {
  return html`<section class="card">
    <h2>Open hand-offs</h2>
    <ul class="rows">${entries.map((entry) => html`<li class="row"><div>
      <a class="statement" dir="auto" href=${itemAddress(entry.id)}>${entry.text.slice(0, 300)}</a>
      <p class="about">${[entry.type, entry.status, entry.assignee && `for ${entry.assignee}`].filter(Boolean).join(" · ")}</p>
    </div></li>`)}</ul>
  </section>`;
}

function Add() {
  const add = async (event) => {
    event.preventDefault();
    const form = event.target;
    if (await act("facts", { text: form.elements.text.value }, "Remembered.")) form.reset();
  };
  return html`<form class="filters" onSubmit=${add}>
    <label class="grow">Tell whyso something<input name="text" required autocomplete="off" placeholder="Never book flights before 9am" /></label>
    <button>Remember</button>
  </form>`;
}
