// An item between what it comes from and what it bears on. The nodes are links, so it works by keyboard too.
import { html, itemAddress } from "../parts.js";
import { address } from "../state.js";

// What the neighbour is to the item, along the edge and against it. A side of -1 is where the item comes from.
// One with no side goes where there is room.
const EDGES = {
  EVIDENCED_BY: [["Said in", -1], ["Drawn from it", 1]],
  RESTS_ON: [["Inferred from", -1]],
  ABOUT: [["About", -1]],
  MENTIONS: [["Names", -1]],
  SUPERSEDES: [["It replaced", -1], ["Replaced by", 1]],
  CONTRADICTS: [["Conflicts with", 1]],
  BEARS_ON: [["Matters for", 1]],
  REVIEWS: [["Reviews", -1], ["Reviewed by", 1]],
  REVISES: [["Revises", -1], ["Revised by", 1]],
  RESOLVES: [["Resolves", -1], ["Resolved by", 1]],
  update: [["May update", -1], ["May be outdated by", 1]],
  explicit_reference: [["Refers to", -1], ["Referred to by", 1]],
  provenance: [["Came from", -1], ["Led to", 1]],
  shared_source: [["Said together with"]],
  temporal: [["From the same time"]],
  lexical: [["Worded like"]],
};

export function Picture({ text, neighbours }) {
  const [from, onward] = [[], []];
  for (const node of neighbours) {
    const [along, against = along] = EDGES[node.edge] ?? [["Close in meaning"]];
    const [relation, side = from.length < onward.length ? -1 : 1] = node.is_outgoing ? along : against;
    (side < 0 ? from : onward).push({ ...node, relation, side });
  }
  return neighbours.length > 0 && html`<section class="card">
    <h2>What it is linked to</h2>
    <div class="picture">
      <${Side} nodes=${from} /><${Edges} nodes=${from} />
      <p class="node centre" dir="auto"><span>${text}</span></p>
      <${Edges} nodes=${onward} /><${Side} nodes=${onward} />
    </div>
  </section>`;
}

function Side({ nodes }) {
  return html`<ul>${nodes.map((node) => {
    const isTheUser = node.label === "Entity" && node.text === "User";
    const href = { Entity: isTheUser ? null : address("messages", { words: node.text }), Situation: null, Fact: itemAddress(node.id), Memory: itemAddress(node.id) }[node.label];
    return html`<li><${href ? "a" : "p"} class="node ${node.label} ${node.status ?? ""}" href=${href}>
      <small>${node.relation}</small><span dir="auto">${isTheUser ? "You" : node.text}</span>
    <//></li>`;
  })}</ul>`;
}

// The rows of a side are equally high, so each curve ends at a known share of the height.
function Edges({ nodes }) {
  const curve = (node, row) => {
    const own = (100 * (row + 0.5)) / nodes.length;
    const [left, right] = node.side < 0 ? [own, 50] : [50, own];
    const kind = node.edge === "CONTRADICTS" ? "conflict" : node.edge === node.edge.toLowerCase() ? "association" : "";
    return html`<path class=${kind} d="M0 ${left} C50 ${left} 50 ${right} 100 ${right}" />`;
  };
  return html`<div class="edges"><svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">${nodes.map(curve)}</svg></div>`;
}
