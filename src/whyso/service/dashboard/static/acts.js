// Doing something to a belief: the act, the notice with its undo, and the questions that come first.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Commands, count, html } from "./parts.js";
import { Gone, post } from "./service.js";
import { address, go, place, state, update } from "./state.js";

const OPENING = 100; // characters of a message, in a preview
let isBusy = false;

// One at a time, so that a double click counts once. It says whether the work succeeded.
async function guarded(work) {
  if (isBusy) return false;
  isBusy = true;
  try {
    await work();
    return true;
  } catch (error) {
    const remedy = error instanceof Gone ? "It may not have been done. Look again once whyso is back." : error.remedy;
    update({ notice: { text: error.message, remedy, isFailure: true } });
    return false;
  } finally {
    isBusy = false;
  }
}

// Each step is a route and its fields. If one fails, those before it can still be undone.
async function perform(steps, done, { space = place().space, onward, undoing = "Undo" } = {}) {
  const notice = { text: done, receipts: [], space, undoing };
  let reply;
  for (const [route, fields] of steps) {
    if (steps.length > 1) update({ notice: { text: `Working… ${notice.receipts.length} of ${steps.length}` } });
    try {
      reply = await post(`/v1/${route}`, { space, ...fields });
      if (reply.outcome !== "already_applied") notice.receipts.unshift(reply.receipt);
    } catch (error) {
      if (steps.length > 1 && error.code === "not_found") continue; // an earlier answer has settled it
      if (!notice.receipts.length) throw error;
      Object.assign(notice, { text: `Stopped after ${notice.receipts.length} of ${steps.length}. ${error.message}`, isFailure: true });
      break;
    }
  }
  if (!notice.receipts.length) notice.text = "That was done already.";
  notice.remedy = reply?.warnings?.join(" ");
  const next = onward?.(reply);
  if (next && next !== location.hash) (notice.back = location.hash), go(next);
  update({ notice, version: state.version + 1 });
}

export const actOnAll = (steps, done, options) => guarded(() => perform(steps, done, options));
export const act = (route, fields, done, options) => actOnAll([[route, fields]], done, options);

function undo({ receipts, space, back, undoing }) {
  const steps = receipts.map((id) => ["undo", { id }]);
  return actOnAll(steps, undoing === "Undo" ? "Undone." : "Done again.", { space, onward: () => back, undoing: undoing === "Undo" ? "Redo" : "Undo" });
}

export function forget(id) {
  return guarded(async () => {
    const { current_again } = await post("/v1/forget", { space: place().space, id, dry_run: true });
    if (current_again.length) update({ dialog: html`<${Forgetting} id=${id} revived=${current_again} />` });
    else await perform([["forget", { id }]], "Forgotten. Agents will not be told it.");
  });
}

export function erase(id) {
  return guarded(async () => {
    const chosen = { space: place().space, ids: [id] };
    const preview = await post("/v1/erase", { ...chosen, list_all: true });
    update({ dialog: html`<${Erasing} chosen=${chosen} preview=${preview} />` });
  });
}

function Forgetting({ id, revived }) {
  const [isRetired, setRetired] = useState(false);
  const confirm = () => act("forget", { id, retire_earlier: isRetired }, "Forgotten. Agents will not be told it.");
  return html`<${Question} title="Forget this?" yes="Forget" onYes=${confirm}><${Revived} facts=${revived} onChange=${setRetired} /><//>`;
}

function Erasing({ chosen, preview }) {
  const [isRetired, setRetired] = useState(false);
  const confirm = () => guarded(async () => {
    update({ notice: { text: "Erasing…" } });
    const erased = await post("/v1/erase", { ...chosen, retire_earlier: isRetired, confirm: true });
    if (place().path.startsWith("item/")) location.replace(address("beliefs"));
    update({ notice: { text: `Erased ${count(erased.memories, "message")}.`, remedy: erased.warnings.join(" ") }, version: state.version + 1 });
  });
  const listed = (texts) => html`<ul class="going">${texts.map((text) => html`<li dir="auto">${text}</li>`)}</ul>`;
  return html`<${Question} title="Erase for good?" yes="Erase for good" isGrave onYes=${confirm}>
    <p>This cannot be undone. It removes ${count(preview.memories, "whole message")}, from the backups too:</p>
    ${listed(preview.examples.map((opening) => (opening.length < OPENING ? opening : `${opening}…`)))}
    ${preview.beliefs.length > 0 && html`<p>These beliefs rest on nothing else, and go too:</p>${listed(preview.beliefs)}`}
    ${preview.derived > 0 && html`<p>So does what was written from them, such as a rewording or an article: ${preview.derived} in all.</p>`}
    ${preview.current_again.length > 0 && html`<${Revived} facts=${preview.current_again} onChange=${setRetired} />`}
    ${preview.warnings.map((warning) => html`<p class="quiet"><${Commands} text=${warning} /></p>`)}
  <//>`;
}

function Revived({ facts, onChange }) {
  return html`<p>What it had replaced would be believed again:</p>
    <ul class="going">${facts.map((fact) => html`<li dir="auto">${fact.text}</li>`)}</ul>
    <label class="check"><input type="checkbox" onChange=${(event) => onChange(event.target.checked)} /> Keep that in the past</label>`;
}

function Question({ title, yes, isGrave, onYes, children }) {
  const dialog = useRef();
  const cancel = useRef();
  useLayoutEffect(() => (dialog.current.showModal(), cancel.current.focus({ preventScroll: true })), []);
  return html`<dialog ref=${dialog} aria-labelledby="question" onClose=${() => update({ dialog: null })}>
    <h2 id="question">${title}</h2>
    ${children}
    <div class="buttons">
      <button ref=${cancel} onClick=${() => dialog.current.close()}>Cancel</button>
      <button class=${isGrave ? "grave" : "main"} onClick=${() => (dialog.current.close(), onYes())}>${yes}</button>
    </div>
  </dialog>`;
}

export function Notice({ notice }) {
  return html`<aside class="notices" aria-label="Last act" aria-live="polite">
    ${notice && html`<div class="notice ${notice.isFailure ? "failure" : ""}">
      <p>${notice.text} <${Commands} text=${notice.remedy ?? ""} /></p>
      ${notice.receipts?.length > 0 && html`<button id="undo" onClick=${() => undo(notice)}>${notice.undoing}</button>`}
      <button onClick=${() => update({ notice: null })}>Close</button>
    </div>`}
  </aside>`;
}
