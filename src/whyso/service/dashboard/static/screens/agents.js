// What agents were told, what they would be told at the start, and what they would be told for a prompt.
import { Choice, count, html, itemAddress, Loaded, moment, Pages, Title } from "../parts.js";
import { post, useGet, useLoaded } from "../service.js";
import { address, go, here, place } from "../state.js";

const SIZE = 20;
const TABS = { told: "Turn by turn", profile: "Your profile", try: "Try a prompt" };
const OCCASIONS = { profile: "Your profile, at the start of a conversation", search: "It searched memory by itself", prompt: "A prompt that was not kept" };

function Heading({ children }) {
  return html`<${Title}>${children}<//>
    <nav class="tabs" aria-label="Agents">${Object.entries(TABS).map(([path, name]) => html`<a href=${address(path)} aria-current=${place().path === path ? "page" : undefined}>${name}</a>`)}</nav>`;
}

export function Told({ space, agent, session, from = 0 }) {
  const start = Number(from);
  return html`<${Heading}>What agents were told<//>
    <${Loaded} from=${useGet("/v1/told", { space, agent, session, skip: start, limit: SIZE })}>${({ tellings, agents, total }) => html`
      <div class="filters">
        ${agents.length > 0 && html`<${Choice} label="Agent" name="agent" value=${agent} options=${[["", "Any"], ...agents.map((name) => [name, name])]} />`}
        ${session && html`<p>This is one conversation. <a href=${here({ session: "", from: "" })}>Show all</a></p>`}
      </div>
      ${!total && html`<p>No agent has been told anything lately. <code>whyso connect</code> adds whyso to your agents, and each of their turns then appears here.</p>`}
      ${tellings.map((telling) => html`<${Telling} ...${telling} isAlone=${!session} />`)}
      <${Pages} from=${start} size=${SIZE} next=${start + SIZE < total && start + SIZE} />`}
    <//>`;
}

function Telling({ at, occasion, agent, session, project, prompt, lines, is_exact, silence, tokens, isAlone }) {
  return html`<article class="card">
    <p class="about">${[agent ?? "An agent", project, moment(at), occasion !== "profile" && tokens > 0 && count(tokens, "token")].filter(Boolean).join(" · ")}
      ${session && isAlone && html` · <a href=${here({ session, from: "" })}>this conversation</a>`}</p>
    <h2 class="prompt" dir="auto">${prompt ? `“${prompt}”` : OCCASIONS[occasion]}</h2>
    ${silence && html`<p class="quiet">${silence}</p>`}
    ${!is_exact && html`<p class="quiet">Something has been erased since, so these are the items as they read now.</p>`}
    ${occasion === "profile" && lines.length > 0 ? html`<details><summary>${count(lines.length, "line")}</summary><${Lines} lines=${lines} /></details>` : html`<${Lines} lines=${lines} />`}
  </article>`;
}

function Lines({ lines, verb = "Given" }) {
  return lines.length > 0 && html`<ul class="rows">${lines.map(({ text, ids, why, was_used }) => html`<li class="row"><div>
    <${ids.length ? "a" : "p"} class="statement" dir="auto" href=${ids.length ? itemAddress(ids[0]) : undefined}>${text}<//>
    <p class="about">${was_used && html`<span class="badge used">The reply used it</span>`}${verb} because ${why}.</p>
  </div></li>`)}</ul>`;
}

function ProjectChoice({ space, project }) {
  const projects = useGet("data/projects", { space }).data ?? [];
  return html`<${Choice} label="In the project" name="project" value=${project} options=${[["", "None"], ...projects.map((name) => [name, name])]} />`;
}

export function Profile({ space, project }) {
  const profile = useLoaded(() => post("/v1/profile", { space, project, record: false }), [space, project]);
  return html`<${Heading}>Your profile<//>
    <p class="quiet">Every agent is given this text at the start of a conversation. Pin a belief to keep it here.</p>
    <div class="filters"><${ProjectChoice} space=${space} project=${project} /></div>
    <${Loaded} from=${profile}>${({ context, lines }) => context ? html`<pre id="profile">${context}</pre>
      <section class="card"><h2>Why each line is there</h2><${Lines} lines=${lines} /></section>` : html`<p id="profile">It is empty, since nothing lasting is known yet.</p>`}
    <//>`;
}

export function Try({ space, project, prompt = "" }) {
  const ask = (event) => (event.preventDefault(), go(here({ prompt: event.target.elements.prompt.value.trim() })));
  return html`<${Heading}>Try a prompt<//>
    <p class="quiet">See what an agent would be given for it. Nothing is stored, and nothing is learned from it.</p>
    <form class="filters" onSubmit=${ask}>
      <label class="grow">Prompt<input name="prompt" key=${prompt} defaultValue=${prompt} required autocomplete="off" maxlength="2000" placeholder="book us somewhere for Friday" /></label>
      <${ProjectChoice} space=${space} project=${project} />
      <button class="main">Try it</button>
    </form>
    <div aria-live="polite">${prompt && html`<${Tried} space=${space} project=${project} prompt=${prompt} />`}</div>`;
}

function Tried({ space, project, prompt }) {
  const tried = useLoaded(() => post("data/try", { space, project, query: prompt }), [space, project, prompt]);
  return html`<${Loaded} from=${tried}>${({ context, lines, tokens, silence, warnings, left_out }) => html`
    ${warnings.map((warning) => html`<p class="problem">${warning}</p>`)}
    <section class="card">
      <h2>${silence ?? `It would be given ${count(lines.length, "line")}, in about ${count(tokens, "token")}`}</h2>
      <${Lines} lines=${lines} />
      ${context && html`<details><summary>The exact text</summary><pre>${context}</pre></details>`}
    </section>
    ${left_out.length > 0 && html`<section class="card"><h2>Found, and left out</h2><${Lines} lines=${left_out} verb="Left out" /></section>`}`}
  <//>`;
}
