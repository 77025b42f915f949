"""Answering a question from recall and the wiki, with citations that are checked."""

import re
from collections.abc import Callable
from functools import partial

from whyso.imports.folders import glimpse
from whyso.ingest.indexing import Awaited
from whyso.language.terms import terms_of
from whyso.llm.allowance import AllowanceSpentError
from whyso.llm.chat_model import ModelError
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.wiki import Answer, AskRequest
from whyso.recall.answers import answers_in
from whyso.recall.citations import Evidence, Statement, Statements, citation_of, standing
from whyso.rules.identity import digest
from whyso.wiki.compilation import Wikis, refresh
from whyso.wiki.evidence import lead_of, open_to_dos, quoted, strongest
from whyso.wiki.lines import clipped
from whyso.wiki.pages import INDEX, answer_paths
from whyso.wiki.sentences import cited_in, key_of
from whyso.wiki.writings import Writing, save, writings_in

_RECALL = {"limit": 20, "budget": 4000}
_MOST_PAGES = 3
_MOST_FROM_PAGES = 15
_SHARE_OF_TERMS = 0.3
_INDEX_LINE = re.compile(r"(?m)^- \[\[((?:entities|concepts|connections|qa)/[^|\]/]+)\|([^\]]+)\]\]")
_INSTRUCTIONS = (
    "Answer the question from this person's memory, in as few sentences as it needs. Answer with JSON only: "
    '{"statements": [{"text": "One sentence.", "cites": ["m_1"]}]}. '
    "If the evidence does not answer it, give an empty list."
)
_NOTHING = "That is not in memory."
_NO_MODEL = "No chat model is set, so that is quoted from memory."
_NO_ANSWER = "The chat model gave no answer, so that is quoted from memory."


def ask(wikis: Wikis, recall: Callable[[RecallRequest], Recalled], request: AskRequest) -> Answer:
    space, question = request.space, " ".join(wikis.capture.redact(request.question).split())
    recalled = recall(RecallRequest.model_validate({"space": space, "query": question, **_RECALL}))
    pages, in_pages = _from_the_wiki(wikis, space, question)
    in_the_block = [each for each in (*recalled.hits, *recalled.related) if each.id in recalled.cited]
    to_dos = open_to_dos(wikis.graph, space, question)
    own = {each.id for each in writings_in(wikis.graph, space) if each.kind == "answer" or not wikis.model}
    ids = [each for each in dict.fromkeys([*(each.id for each in in_the_block), *in_pages]) if each not in own]
    items = standing(wikis.graph, space, dict.fromkeys([*(each.id for each in to_dos), *ids]))
    evidence = Evidence(list(map(citation_of, items)))
    answer = Answer(outcome="not_in_memory", text=_NOTHING, pages=pages, warnings=recalled.warnings)
    statements = _written(wikis, question, evidence, answer) if evidence.items else []
    if statements is None:
        answer.citations = to_dos or strongest(question, answers_in(recalled, question), items)
        statements = [
            Statement(text=clipped(f"{each.by}: {each.text}", 500), cites=[each.id]) for each in answer.citations
        ]
        if statements:
            lead = "\n".join(f"To do: {quoted(each)}" for each in to_dos) if to_dos else lead_of(answer.citations)
            answer.outcome, answer.text = "evidence_only", f"{lead}\n{_NO_ANSWER if wikis.model else _NO_MODEL}"
    elif statements:
        cited = {item for each in statements for item in each.cites}
        answer.outcome, answer.citations = "answered", [each for each in evidence.items if each.id in cited]
        printed = {each.id: each.short_id for each in answer.citations}
        answer.text = " ".join(f"{each.text} [{', '.join(printed[i] for i in each.cites)}]" for each in statements)
    if request.file_back and statements:
        shown = (
            evidence.ids if answer.outcome == "answered" else list(dict.fromkeys(each.id for each in answer.citations))
        )
        page, key = f"qa/{key_of(question)}", digest(question, answer.text, shown)
        _file(
            wikis,
            space,
            Writing("answer", page, question, statements, key, answer.outcome != "answered"),
            shown,
            answer,
        )
    elif request.file_back:
        answer.warnings.append("There was nothing to file.")
    return answer


def _written(wikis: Wikis, question: str, evidence: Evidence, answer: Answer) -> list[Statement] | None:
    """Empty if the model finds no answer in the evidence; None if it gave nothing that can be trusted."""
    if not wikis.model:
        return None
    try:
        prompt = evidence.prompt(_INSTRUCTIONS, question=question, today=f"{wikis.graph.now():%Y-%m-%d}")
        rows = wikis.model.ask(prompt, Statements.model_json_schema(), "statements")["statements"]
    except (ModelError, AllowanceSpentError) as error:
        answer.warnings.append(str(error))
        return None
    statements = [each for row in rows if (each := evidence.checked(row, _SHARE_OF_TERMS))]
    wikis.model.count(wikis.graph, accepted=len(statements), rejected=(rejected := len(rows) - len(statements)))
    if rejected:
        answer.warnings.append(
            f"{rejected} of the model's {len(rows)} statements did not hold to their citations, and were rejected."
        )
    return statements or (None if rows else [])


def _from_the_wiki(wikis: Wikis, space: str, question: str) -> tuple[list[str], list[str]]:
    """The pages whose titles the question names, and for a model, what they cite. Their text is never trusted."""
    if not (folder := wikis.outputs.wiki_of(space)) or not (index := folder / f"{INDEX}.md").is_file():
        return [], []
    asked = set(terms_of(question))
    titles = {page: set(terms_of(title)) for page, title in _INDEX_LINE.findall(index.read_text("utf-8", "replace"))}
    named = [page for page, terms in titles.items() if terms and terms <= asked]
    pages = sorted(named, key=lambda page: (-len(titles[page]), page.startswith("entities/")))[:_MOST_PAGES]
    cited = dict.fromkeys(
        each for page in pages[:1] if wikis.model for each in sorted(cited_in(glimpse(folder / f"{page}.md")))
    )
    prefixes = list(cited)[:_MOST_FROM_PAGES]
    rows = (wikis.graph.run("facts/by_prefix", space=space, prefix=each, limit=1) for each in prefixes)
    return [f"{page}.md" for page in pages], [found[0]["id"] for found in rows if found]


def _file(wikis: Wikis, space: str, writing: Writing, shown: list[str], answer: Answer) -> None:
    if not (saved := wikis.graph.write(space, partial(save, wikis.capture, space, writing, shown))):
        answer.warnings.append("It was not filed, since it or its evidence has been erased.")
        return
    wikis.indexing.wait(Awaited([saved]))
    paths = answer_paths(writings_in(wikis.graph, space))
    answer.filed = next(f"{path}.md" for path, each in paths.items() if each.id == saved)
    if (folder := wikis.outputs.wiki_of(space)) and folder.is_dir():
        refresh(wikis, space, folder)
    else:
        answer.warnings.append("It is saved, and gets its page when you run `whyso wiki compile --out FOLDER`.")
