import { badge, day, element, fill, linkTo, words } from "./dom.js";
import { drawNeighbourhood } from "./picture.js";

export async function showItem(item) {
  if (!item) return fill("item", element("h2", "Why so?"), element("p.quiet", "Search, or choose an item, to see its evidence, its timeline and what surrounds it."));
  const canvas = element("div.picture");
  const caption = element("p.caption.quiet", "Choose a node to read it and see its neighbours. Drag to move, scroll to zoom.");
  fill(
    "item",
    item.id.startsWith("f_") ? item.beliefs.map(belief) : memory(item),
    element("h3", "Neighbourhood"),
    canvas,
    caption,
    timeline(item),
  );
  await drawNeighbourhood(canvas, caption, item.id);
}

function belief({ fact, evidence, inferred_from, contradicted_by }) {
  const inferred = inferred_from.map((source) => quote(source.id, source.text, source.by, source.at));
  return [
    element("h2.statement", fact.text),
    element("p.standing", badge(fact.status), `${fact.standing} · trust ${fact.trust.toFixed(2)} · authority: ${fact.authority}`, element("code", fact.short_id)),
    element(
      "div.sides",
      element("div", element("h3", inferred.length ? "Inferred from" : "Because"), inferred.length ? inferred : quotes(evidence)),
      contradicted_by.map((rival) => element("div.against", element("h3", "Against it: ", linkTo(rival.fact.id, rival.fact.text)), quotes(rival.evidence))),
    ),
  ];
}

function memory({ id, memory, beliefs }) {
  return [
    element("h2", "A memory", element("code", memory?.short_id ?? id)),
    memory ? quote(id, memory.text, memory.by, memory.at) : element("p.quiet", "Recall no longer shows it."),
    memory?.note && element("p.quiet", memory.note),
    beliefs.length > 0 && [element("h3", "Facts drawn from it"), element("ul.rows", beliefs.map(({ fact }) => element("li", linkTo(fact.id, element("span", fact.text), badge(fact.status)))))],
  ];
}

function quotes(evidence) {
  return evidence.map((each) => quote(each.memory, each.quote, each.role === "document" ? each.session : each.speaker || each.authority, each.at));
}

function quote(id, text, by, at) {
  return element("blockquote", element("p", text), linkTo(id, `${by}, ${day(at)}`));
}

function timeline({ id, timeline, beliefs }) {
  const period = (fact) => day(fact.valid_from) + (fact.valid_to ? ` to ${day(fact.valid_to)}` : "");
  const truths = timeline.map((fact) => element(`li.${fact.status}`, element("time", period(fact)), linkTo(fact.id, fact.text)));
  const steps = (id.startsWith("f_") ? beliefs : []).flatMap((each) => each.steps);
  const changes = steps.map((step) => element(`li.${step.status}`, element("time", new Date(step.at).toLocaleString("sv").slice(0, 16)), `${words(step.reason)}, by ${step.by}; trust ${step.trust.toFixed(2)}`));
  return element(
    "div.sides",
    truths.length > 0 && element("div", element("h3", "What was true when"), element("ol.timeline", truths)),
    changes.length > 0 && element("div", element("h3", "How the belief changed"), element("ol.timeline", changes)),
  );
}
