// Pieces that several screens use. Stored text only ever becomes a text node, so it cannot be markup.
import htm from "htm";
import { h } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Gone } from "./service.js";
import { address, go, here } from "./state.js";

export const html = htm.bind(h);

export const KINDS = {
  rule: "How you want agents to work",
  health: "Health",
  person: "You and your people",
  preference: "Likes and habits",
  project: "Work",
  plan: "Plans",
  other: "Other things",
};
export const KIND = { rule: "Rule", health: "Health", person: "Personal", preference: "Preference", project: "Work", plan: "Plan", other: "Other" };
const STATUSES = { contested: "In doubt", superseded: "No longer true", retracted: "Forgotten", archived: "Set aside", proposed: "Awaits your word" };
export const WORD_OF = { owner: "your word", user: "said in a conversation", document: "from a document", assistant: "an agent's word", inferred: "inferred by a model" };

export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const moment = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
export const speakerOf = (turn) => turn.speaker || { user: "You", assistant: "Agent", document: "Document" }[turn.role];
export const itemAddress = (id) => address(`item/${id}`);

// The day where it was said, which may not be the day here.
export const day = (time) => (time ? new Date(time.slice(0, 10)).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" }) : "undated");

export function periodOf(fact) {
  if (fact.due) return `for ${day(fact.due)}`;
  return fact.valid_to ? `${day(fact.valid_from)} to ${day(fact.valid_to)}` : day(fact.valid_from);
}

export function Badges({ item }) {
  const status = STATUSES[item.status] && html`<span class="badge ${item.status}">${STATUSES[item.status]}</span>`;
  return [status, item.standing === "permanent" && item.status !== "retracted" && html`<span class="badge pinned">Pinned</span>`];
}

export function FactRow({ fact, without, children }) {
  const isTheirs = ["owner", "user"].includes(fact.authority);
  const notes = [without !== "kind" && fact.kind !== "other" && KIND[fact.kind], without !== "project" && fact.project, periodOf(fact), !isTheirs && WORD_OF[fact.authority]];
  return html`<li class="row">
    <div>
      <a class="statement" dir="auto" href=${itemAddress(fact.id)}>${fact.text}</a>
      <p class="about"><${Badges} item=${fact} />${notes.filter(Boolean).join(" · ")}</p>
    </div>
    ${children}
  </li>`;
}

export function Loaded({ from: { data, error }, children }) {
  if (error instanceof Gone) return data ? children(data) : null;
  if (error) return html`<p class="problem" role="alert">${error.message} <${Commands} text=${error.remedy ?? ""} /></p>`;
  return data ? children(data) : html`<p class="quiet">Loading…</p>`;
}

export function Commands({ text }) {
  return text.split("`").map((part, place) => (place % 2 ? html`<code>${part}</code>` : part));
}

export function Title({ children, shown = children }) {
  useEffect(() => void (document.title = `${children} · whyso`), [children]);
  return html`<h1 dir="auto">${shown}</h1>`;
}

// Filters write to the address, and start again at the first page.
export function Choice({ label, name, value = "", options }) {
  const all = new Map(options).has(value) ? options : [...options, [value, value]];
  return html`<label>${label}
    <select onChange=${(event) => go(here({ [name]: event.target.value, from: "" }))}>
      ${all.map(([own, text]) => html`<option key=${own} value=${own} selected=${own === value}>${text}</option>`)}
    </select>
  </label>`;
}

export function Search({ label, value = "" }) {
  const input = useRef();
  const typing = useRef();
  useEffect(() => void (typing.current || input.current.value.trim() === value || (input.current.value = value)), [value]);
  useEffect(() => () => clearTimeout(typing.current), []);
  const search = () => {
    typing.current = clearTimeout(typing.current);
    const next = here({ words: input.current.value.trim(), from: "" });
    value ? location.replace(next) : go(next); // Back skips the words as they were typed
  };
  const soon = () => (clearTimeout(typing.current), (typing.current = setTimeout(search, 300)));
  return html`<form role="search" class="grow" onSubmit=${(event) => (event.preventDefault(), search())}>
    <label>${label}<input ref=${input} type="search" maxlength="500" onInput=${soon} /></label>
  </form>`;
}

export function Pages({ from, size, next }) {
  return (from > 0 || next) && html`<nav class="pages" aria-label="Pages">
    ${from > 0 && html`<a class="button" href=${here({ from: Math.max(from - size, 0) })}>Previous</a>`}
    ${next && html`<a class="button" href=${here({ from: next })}>Next</a>`}
  </nav>`;
}

export function Start() {
  return html`<section class="card">
    <h2>Nothing is stored here yet</h2>
    <p>Add whyso to your agents, and talk to them as usual. What you tell them will appear here.</p>
    <pre>whyso connect</pre>
    <p>Or bring your history from ChatGPT, Claude or a folder of notes.</p>
    <pre>whyso import chats.zip</pre>
  </section>`;
}
