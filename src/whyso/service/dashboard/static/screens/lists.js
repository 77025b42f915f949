import { act, forget } from "../acts.js";
import { Badges, Choice, count, day, FactRow, html, itemAddress, KIND, Loaded, number, Pages, Search, speakerOf, Start, Title } from "../parts.js";
import { useGet } from "../service.js";
import { address, here } from "../state.js";

export const EVERYWHERE = "*";
const SIZE = 50;
const LONGEST = 300;
const SHOWN = { "": "Believed now", pinned: "Pinned", contested: "In doubt", superseded: "No longer true", archived: "Set aside or passed", retracted: "Forgotten", all: "Everything" };
const ORDERS = { "": "Newest", oldest: "Oldest", trust: "Most trusted", repeated: "Said most often" };

export function Beliefs({ space, words, kind, project, show, order = "", from, status }) {
  const filters = { containing: words, kind, project: project === EVERYWHERE ? "" : project, ...(show === "pinned" ? { standing: "permanent" } : { status: show }) };
  const page = useGet("/v1/facts", { space, ...filters, order: order || "newest", cursor: from, limit: SIZE });
  const projects = useGet("data/projects", { space }).data ?? [];
  const start = Number(from ?? 0);
  return html`<${Title}>Beliefs<//>
    <div class="filters">
      <${Search} label="Search" value=${words} />
      <${Choice} label="Kind" name="kind" value=${kind} options=${[["", "Any"], ...Object.entries(KIND)]} />
      <${Choice} label="Project" name="project" value=${project} options=${[["", "Any"], [EVERYWHERE, "Holds everywhere"], ...projects.map((name) => [name, name])]} />
      <${Choice} label="Show" name="show" value=${show} options=${Object.entries(SHOWN)} />
      <${Choice} label="Sort" name="order" value=${order} options=${Object.entries(ORDERS)} />
    </div>
    <${Loaded} from=${page}>${({ facts, total, next }) => html`
      <p class="quiet" role="status">${total > SIZE && facts.length > 0 && `${number(start + 1)} to ${number(start + facts.length)} of `}${count(total, "belief")}</p>
      ${facts.length > 0 && html`<ul class="rows card">${facts.map((fact) => html`<${FactRow} key=${fact.id} fact=${fact}><${Quick} fact=${fact} /><//>`)}</ul>`}
      ${!total && status?.memories === 0 && html`<${Start} />`}
      ${!total && words && html`<p>No belief has those words. You can <a href=${address("messages", { words })}>search all that was said</a>, or <a href=${address("try", { prompt: words })}>search by meaning</a>.</p>`}
      <${Pages} from=${start} size=${SIZE} next=${next} />`}
    <//>`;
}

function Quick({ fact }) {
  if (fact.status === "retracted") return html`<button aria-label="Bring back: ${fact.text}" onClick=${() => act("undo", { id: fact.id }, "Brought back.")}>Bring back</button>`;
  return html`<button class="plain" aria-label="Forget: ${fact.text}" onClick=${() => forget(fact.id)}>Forget</button>`;
}

export function Messages({ space, words, role, session, from, status }) {
  const page = useGet("/v1/memories", { space, containing: words, role, session, cursor: from, latest_first: true, limit: SIZE });
  return html`<${Title}>Messages<//>
    <div class="filters">
      <${Search} label="Search" value=${words} />
      <${Choice} label="From" name="role" value=${role} options=${[["", "Anyone"], ["user", "People"], ["assistant", "Agents"], ["document", "Documents"]]} />
    </div>
    <p class="quiet">The last to be stored comes first. ${session && html`This is only ${session}. <a href=${here({ session: "", from: "" })}>Show all</a>`}</p>
    <${Loaded} from=${page}>${({ memories, next }) => html`
      ${memories.length > 0 && html`<ul class="rows card">${memories.map((memory) => html`<li class="row" key=${memory.id}><div>
        <a class="statement" dir="auto" href=${itemAddress(memory.id)}>${around(words, memory.text)}</a>
        <p class="about"><${Badges} item=${memory} />${[memory.role === "document" ? memory.session : speakerOf(memory), memory.project, day(memory.at)].filter(Boolean).join(" · ")}</p>
      </div></li>`)}</ul>`}
      ${!memories.length && (status?.memories === 0 ? html`<${Start} />` : html`<p role="status">No message matches.</p>`)}
      ${(from || next) && html`<nav class="pages" aria-label="Pages">
        ${from && html`<a class="button" href=${here({ from: "" })}>Latest</a>`}
        ${next && html`<a class="button" href=${here({ from: next })}>Earlier</a>`}
      </nav>`}`}
    <//>`;
}

function around(words = "", text) {
  const found = text.toLowerCase().indexOf(words.toLowerCase().split(" ")[0]);
  const start = found > LONGEST / 2 ? found - LONGEST / 4 : 0;
  return `${start ? "…" : ""}${text.slice(start, start + LONGEST)}${text.length > start + LONGEST ? "…" : ""}`;
}
