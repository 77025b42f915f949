// One belief or message: what can be done to it, its grounds, its history and what surrounds it.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { act, erase, forget } from "../acts.js";
import { Badges, day, FactRow, html, itemAddress, KIND, Loaded, moment, periodOf, speakerOf, Title, WORD_OF } from "../parts.js";
import { useGet } from "../service.js";
import { address } from "../state.js";
import { Picture } from "./picture.js";
import { Question, questionsIn } from "./review.js";

const BELIEVED = ["active", "contested", "archived"];
const STEPS = {
  created: "First believed", evidence_added: "Said again", evidence_removed: "Lost some of its evidence", contested: "Put in doubt",
  resolved: "No longer in doubt", superseded: "Replaced", retracted: "Forgotten", withdrawn: "Taken back", reinstated: "Believed again",
  archived: "Set aside", restored: "In use again", permanent: "Pinned", crystallized: "Well established", provisional: "Less sure",
  trust_changed: "Trust changed", revised: "Revised",
};
const ACTS = {
  reword: "You reworded it", pin: "You pinned it", unpin: "You unpinned it", forget: "You forgot it", take_back: "You undid an act", undo: "You undid a change",
  helpful: "You marked it as helpful", unhelpful: "You marked it as unhelpful",
};

export function Item({ space, id, review }) {
  const questions = review.data ? questionsIn(review.data) : [];
  return html`<${Loaded} from=${useGet("data/item", { space, id })}>${(item) => {
    if (item.id.startsWith("m_")) return html`<${Message} item=${item} />`;
    if (item.beliefs.length) return html`<${Belief} item=${item} ...${item.beliefs[0]} questions=${questions} />`;
    return html`<${Title}>This was taken back<//><p>It is no longer a belief of its own. <a href=${address("changes")}>See what has changed</a>.</p>`;
  }}<//>`;
}

function Belief({ item, fact, evidence, inferred_from, contradicted_by, replaced_by, steps, questions }) {
  const own = questions.filter((question) => [question.proposal?.id, question.against?.id].includes(fact.id));
  const notes = [KIND[fact.kind], fact.project ? `only in ${fact.project}` : "holds everywhere", periodOf(fact), WORD_OF[fact.authority], `trust ${Math.round(fact.trust * 100)}%`];
  return html`<${Title}>${fact.text}<//>
    <p class="about"><${Badges} item=${fact} />${notes.join(" · ")} · <code>${fact.short_id}</code></p>
    ${replaced_by && html`<p>It was replaced by <a dir="auto" href=${itemAddress(replaced_by.id)}>${replaced_by.text}</a></p>`}
    <${Acts} fact=${fact} />
    ${own.length > 0 && html`<section class="card attention"><h2>Needs you</h2>
      <ul class="rows">${own.map((question) => html`<${Question} key=${question.token} question=${question} />`)}</ul>
    </section>`}
    <div class="groups">
      <section class="card">
        <h2>Why whyso believes it</h2>
        ${inferred_from.length > 0 ? html`<p>Nobody said it. A model inferred it from these:</p>
          ${inferred_from.map((source) => html`<p class="turn"><a dir="auto" href=${itemAddress(source.id)}>${source.text}</a></p>`)}`
        : html`<${Grounds} evidence=${evidence} conversations=${item.conversations} />`}
        ${contradicted_by.map((rival) => html`<h3>Against it: <a dir="auto" href=${itemAddress(rival.fact.id)}>${rival.fact.text}</a></h3>
          <${Grounds} evidence=${rival.evidence} conversations=${item.conversations} />`)}
      </section>
      <section class="card"><h2>History</h2><${History} fact=${fact} timeline=${item.timeline} steps=${steps} /></section>
    </div>
    <${Picture} text=${fact.text} neighbours=${item.neighbours} />`;
}

function Acts({ fact: { id, text, status, standing, superseded_by } }) {
  const [editing, setEditing] = useState(null);
  const opener = useRef();
  const isPinned = standing === "permanent";
  const edit = (route) => (event) => ((opener.current = event.target), setEditing(route));
  const close = () => (setEditing(null), opener.current.focus());
  return html`<div class="buttons">
      ${BELIEVED.includes(status) && html`
        <button aria-expanded=${editing === "reword"} onClick=${edit("reword")}>Reword</button>
        <button aria-expanded=${editing === "correct"} onClick=${edit("correct")}>Correct</button>
        <button onClick=${() => act("pin", { id, pinned: !isPinned }, isPinned ? "Unpinned." : "Pinned. It stays in your profile, and only you can replace it.")}>${isPinned ? "Unpin" : "Pin"}</button>
        <button onClick=${() => act("feedback", { id, helpful: true }, "Its trust is raised.")}>Helpful</button>
        <button onClick=${() => act("feedback", { id, helpful: false }, "Its trust is lowered.")}>Unhelpful</button>`}
      ${status === "superseded" && superseded_by && html`<button onClick=${() => act("undo", { id }, "It is believed again.")}>Still true</button>`}
      <${Removal} id=${id} status=${status} />
    </div>
    ${editing && html`<${Editor} key=${editing} route=${editing} id=${id} text=${text} close=${close} />`}`;
}

function Removal({ id, status }) {
  const isForgotten = status === "retracted";
  return html`<button onClick=${() => (isForgotten ? act("undo", { id }, "Brought back.") : forget(id))}>${isForgotten ? "Bring back" : "Forget"}</button>
    <button class="grave" onClick=${() => erase(id)}>Erase…</button>`;
}

function Editor({ route, id, text, close }) {
  const box = useRef();
  useLayoutEffect(() => ((box.current.value = text), box.current.focus()), []);
  const isRewording = route === "reword";
  const toTheNew = ({ changed }) => itemAddress(changed.find((fact) => fact.id === id)?.superseded_by ?? id);
  const save = async (event) => {
    event.preventDefault();
    if (box.current.value.trim() === text) return close();
    if (await act(route, { id, text: box.current.value }, isRewording ? "Reworded." : "Corrected.", { onward: isRewording ? null : toTheNew })) close();
  };
  const keys = (event) => (event.key === "Escape" ? close() : event.key === "Enter" && !event.shiftKey && !event.isComposing && save(event));
  return html`<form class="card" onSubmit=${save}>
    <label>${isRewording ? "The same thing, said better" : "What is true instead"}<textarea ref=${box} dir="auto" rows="3" required onKeyDown=${keys}></textarea></label>
    <p class="quiet">${isRewording ? "It stays the same belief, with its evidence and its history." : "The old belief becomes history, and agents are told the new one."}</p>
    <div class="buttons"><button class="main">Save</button><button type="button" onClick=${close}>Cancel</button></div>
  </form>`;
}

function Grounds({ evidence, conversations }) {
  const shown = [...new Set(evidence.map((each) => each.memory))].filter((id) => conversations[id]).reverse();
  const earlier = evidence.filter((each) => !conversations[each.memory]).length;
  return [shown.map((id) => html`<${Conversation} turn=${conversations[id]} />`), earlier > 0 && html`<p class="quiet">Earlier, it was said ${earlier} more times.</p>`];
}

function Conversation({ turn }) {
  const [before, quote, after] = turn.parts;
  const beside = (other) => other && html`<p class="turn beside" dir="auto"><a href=${itemAddress(other.id)}>${speakerOf(other)}</a> ${other.text}</p>`;
  const place = turn.role === "document" ? turn.session : turn.source === "remember" ? "told to whyso directly" : ["api", "file"].includes(turn.source) ? "" : turn.source;
  return html`<figure class="conversation">
    <figcaption class="about">${[day(turn.at), place, turn.project].filter(Boolean).join(" · ")}
      ${(turn.before || turn.after) && html` · <a href=${address("messages", { session: turn.session })}>all of it</a>`}</figcaption>
    ${beside(turn.before)}
    <p class="turn" dir="auto"><a href=${itemAddress(turn.id)}>${speakerOf(turn)}</a> ${before}${quote && html`<mark>${quote}</mark>`}${after}</p>
    ${beside(turn.after)}
  </figure>`;
}

function History({ fact, timeline, steps }) {
  const told = (step) => {
    const [who, what] = step.by.split(":");
    return (who === "owner" && ACTS[what]) || `${STEPS[step.reason] ?? step.reason}${{ owner: ", by you", agent: ", by an agent" }[who] ?? ""}`;
  };
  return html`${timeline.length > 1 && html`<h3>What was true when</h3>
      <ol class="timeline">${timeline.map((each) => html`<li class=${each.status}><span class="about">${periodOf(each)}</span>
        ${each.id === fact.id ? html`<b dir="auto">${each.text}</b>` : html`<a dir="auto" href=${itemAddress(each.id)}>${each.text}</a>`}</li>`)}</ol>
      <h3>What happened to this belief</h3>`}
    <ol class="timeline">${steps.map((step) => html`<li class=${step.status}><span class="about">${moment(step.at)}</span>${told(step)}</li>`)}</ol>`;
}

function Message({ item: { id, conversations, beliefs, neighbours } }) {
  const turn = conversations[id];
  return html`<${Title}>${turn.role === "document" ? "Part of a document" : "A message"}<//>
    <p class="about"><${Badges} item=${turn} /><code>${id}</code></p>
    <div class="buttons"><${Removal} id=${id} status=${turn.status} /></div>
    <section class="card"><${Conversation} turn=${turn} /></section>
    <section class="card">
      <h2>Beliefs drawn from it</h2>
      ${beliefs.length ? html`<ul class="rows">${beliefs.map(({ fact }) => html`<${FactRow} key=${fact.id} fact=${fact} />`)}</ul>` : html`<p class="quiet">None. Agents can still be given the message itself.</p>`}
    </section>
    <${Picture} text=${turn.parts.join("").slice(0, 200)} neighbours=${neighbours} />`;
}
