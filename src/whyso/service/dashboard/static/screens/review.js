import { useState } from "preact/hooks";
import { act, actOnAll, erase } from "../acts.js";
import { count, day, html, itemAddress, Loaded, Pages, Title, WORD_OF } from "../parts.js";
import { useGet } from "../service.js";

const SIZE = 50;
const REACTIONS = { useful: "Useful", too_mechanical: "Too mechanical", wrong: "Wrong", not_now: "Not now" };
// Each question, with what approving and rejecting are called.
const QUESTIONS = {
  contest: ["These conflict. Which is right?"],
  weak_source: ["A weaker source contradicts a belief. Which is right?"],
  promotion: ["You have said this again and again. Pin it?", "Pin it", "Leave it"],
  insight: ["A model inferred this. Is it true?", "It is true", "It is not"],
  claim: ["A model thought of this. Should it be remembered?", "Remember it", "Drop it"],
  edit: ["This was added to a page of your wiki. Is it your word?", "It is mine", "It is not"],
  secret: ["This was stored with a secret in it, which is left out here.", "Keep it"],
  tuning: ["This change to recall did better in a replay. Approving does not apply it.", "Approve", "Reject"],
};

export function questionsIn({ items, claims, edits, secrets, tunings }) {
  const as = (kind, each) => ({ ...each, kind });
  const change = (tuning) => `${tuning.knob.replaceAll("_", " ")}: from ${tuning.was} to ${tuning.value}`;
  return [...items, ...claims.map((each) => as("claim", each)), ...edits.map((each) => as("edit", each)), ...secrets.map((each) => as("secret", each)), ...tunings.map((each) => as("tuning", { ...each, text: change(each) }))];
}

export function Review({ review, space, from = 0 }) {
  const [ticked, setTicked] = useState([]);
  return html`<${Title}>Review<//>
    <${Loaded} from=${review}>${(data) => {
      const all = questionsIn(data);
      const start = Number(from) < all.length ? Number(from) : 0;
      const shown = all.slice(start, start + SIZE);
      const tokens = shown.filter((question) => question.kind !== "secret").map((question) => question.token);
      const chosen = tokens.filter((token) => ticked.includes(token));
      const answerAll = (route, done) => actOnAll(chosen.map((token) => [route, { token }]), `${done} ${count(chosen.length, "answer")}.`).then(() => setTicked([]));
      const tick = (token) => (event) => setTicked(event.target.checked ? [...ticked, token] : ticked.filter((each) => each !== token));
      return !all.length ? html`<p>Nothing needs your word. When two things that whyso was told conflict, it asks here.</p>` : html`
        <p class="quiet">${count(all.length, "question")}. Until you answer, agents are shown both sides of a conflict.</p>
        <div class="buttons">
          <label class="check"><input type="checkbox" checked=${chosen.length > 0 && chosen.length === tokens.length} onChange=${(event) => setTicked(event.target.checked ? tokens : [])} /> Select all on this page</label>
          <button disabled=${!chosen.length} onClick=${() => answerAll("approve", "Accepted what was proposed, in")}>Accept the proposals</button>
          <button disabled=${!chosen.length} onClick=${() => answerAll("reject", "Rejected what was proposed, in")}>Reject the proposals</button>
        </div>
        <ul class="rows card">${shown.map((question) => html`<${Question} key=${question.token} question=${question}>
          ${tokens.includes(question.token) && html`<input type="checkbox" aria-label="Select: ${question.text ?? question.proposal.text}" checked=${chosen.includes(question.token)} onChange=${tick(question.token)} />`}
        <//>`)}</ul>
        <${Pages} from=${start} size=${SIZE} next=${start + SIZE < all.length && start + SIZE} />`;
    }}<//>
    <${BroughtUp} space=${space} />`;
}

function BroughtUp({ space }) {
  const spoken = useGet("/v1/loops", { space }).data?.spoken ?? [];
  return spoken.length > 0 && html`<section class="card">
    <h2>What whyso brought up by itself</h2>
    <ul class="rows">${spoken.map(({ token, text, at, reaction }) => html`<li class="row" key=${token}><div>
      <p class="statement" dir="auto">${text}</p>
      <p class="about">${day(at)}${reaction && ` · You said: ${REACTIONS[reaction]}`}</p>
      ${!reaction && html`<div class="buttons">${Object.entries(REACTIONS).map(([code, name]) => html`
        <button aria-label="${name}: ${text}" onClick=${() => act("react", { token, reaction: code }, "Noted.")}>${name}</button>`)}</div>`}
    </div></li>`)}</ul>
  </section>`;
}

export function Question({ question: { kind, token, proposal, against, id, text, sources = [] }, children }) {
  const [asked, yes, no] = QUESTIONS[kind];
  const next = kind === "tuning" ? ` To test it, run: whyso tuning --apply ${token}` : "";
  const approve = () => act("approve", { token }, `Settled.${next}`);
  const reject = () => act("reject", { token }, "Settled.");
  const side = (fact, role, keep) => html`<div class="side">
    <a class="statement" dir="auto" href=${itemAddress(fact.id)}>${fact.text}</a>
    <p class="about">${role} · ${WORD_OF[fact.authority]} · ${day(fact.valid_from)}</p>
    <button aria-label="This is right: ${fact.text}" onClick=${keep}>This is right</button>
  </div>`;
  return html`<li class="row question">${children}<div>
    <p class="asked">${asked}</p>
    ${against ? html`<div class="sides">${side(against, "Held", reject)}${side(proposal, "Proposed", approve)}</div>
      <button class="plain" onClick=${() => act("approve", { token, both: true }, "Both are kept.")}>Both are true</button>`
    : html`${proposal ? html`<a class="statement" dir="auto" href=${itemAddress(proposal.id)}>${proposal.text}</a>` : html`<p class="statement" dir="auto">${text}</p>`}
      ${sources.map((source) => html`<p class="about">From <a dir="auto" href=${itemAddress(source.id)}>${source.text.slice(0, 200)}</a></p>`)}
      <div class="buttons">
        <button onClick=${approve}>${yes}</button>
        ${no ? html`<button onClick=${reject}>${no}</button>` : html`<button class="grave" onClick=${() => erase(id)}>Erase…</button>`}
      </div>`}
  </div></li>`;
}
