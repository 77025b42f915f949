import { act } from "../acts.js";
import { html, itemAddress, Loaded, moment, Title } from "../parts.js";
import { useGet } from "../service.js";

export function Changes({ space }) {
  return html`<${Title}>Changes<//>
    <${Loaded} from=${useGet("/v1/changes", { space })}>${({ acts, changes }) => html`
      <section class="card">
        <h2>Your latest acts</h2>
        ${acts.length ? html`<ul class="rows">${acts.map((own) => html`<${Act} key=${own.receipt} ...${own} />`)}</ul>` : html`<p class="quiet">What you do to a belief appears here, with its undo.</p>`}
      </section>
      <section class="card">
        <h2>What agents have forgotten or replaced</h2>
        ${changes.length ? html`<ul class="rows">${changes.toReversed().map((change) => html`<${AgentsChange} key=${change.id} change=${change} />`)}</ul>` : html`<p class="quiet">Nothing.</p>`}
      </section>`}
    <//>`;
}

function Act({ receipt, verb, id, text, at }) {
  return html`<li class="row">
    <div>You ${verb} ${text ? html`<a dir="auto" href=${itemAddress(id)}>${text}</a>` : "a proposal"}<p class="about">${moment(at)}</p></div>
    <button aria-label="Undo: you ${verb} ${text ?? "a proposal"}" onClick=${() => act("undo", { id: receipt }, "Undone.", { undoing: "Redo" })}>Undo</button>
  </li>`;
}

export function AgentsChange({ change: { id, text, replaced_by, at } }) {
  const old = html`<a dir="auto" href=${itemAddress(id)}>${text.slice(0, 300)}</a>`;
  return html`<li class="row">
    <div>${replaced_by ? html`“${replaced_by}” replaced ${old}` : html`An agent forgot ${old}`}<p class="about">${moment(at)}</p></div>
    <button aria-label="Bring back: ${text.slice(0, 300)}" onClick=${() => act("undo", { id }, "Brought back.")}>Bring back</button>
  </li>`;
}
