"""Recall in languages that the embedder does not know. The examples are invented, and model-labelled."""

import json
from pathlib import Path

import pytest
from support.service import eventually, said, sources, tell

from bench.quality import OFF_TOPIC
from whyso.model.errors import SetupError
from whyso.model.settings import Settings, load_settings
from whyso.runtime.downloads import fetch_embedder
from whyso.vectors.embedder import EndpointEmbedder, LocalEmbedder

CASES = Path(__file__).parents[1] / "cases"
# The nth question asks for the nth thing said.
LANGUAGES = json.loads((CASES / "other-languages.json").read_text(encoding="utf-8"))
SPANISH = LANGUAGES["es"]["said"]


def test_off_topic_prompts_get_no_block_and_the_others_their_answer(service, space):
    missed, answered = [], []
    for language, cases in LANGUAGES.items():
        with service.client(f"{space}-{language}") as client:
            client.add(said(*cases["said"]), wait=True)
            pairs = zip(cases["asked"], cases["said"], strict=True)
            missed += [prompt for prompt, text in pairs if text not in client.recall(prompt, record=False).context]
            answered += [prompt for prompt in cases["off_topic"] if client.recall(prompt, record=False).context]
    assert len(missed) <= 4, "of 84"
    assert len(answered) <= 5, "of 86"


def test_cosines_neither_open_the_block_nor_link_memories(client, cypher, space):
    client.add(said(*SPANISH), wait=True)
    prompts = ["¿Cuál es la capital de Australia?", "capital de Australia", "¿Qué es eso?", "Was ist ein Atom?"]
    prompts += ["What language is spoken in Mexico?", *OFF_TOPIC]

    assert [prompt for prompt in prompts if client.recall(prompt, record=False).context] == []
    assert cypher("MATCH (:Memory {space: $space})-[e:RELATED {tier: 'vector'}]-() RETURN e", space=space) == []


def test_another_form_of_a_word_is_found_and_english_is_still_found_by_meaning(client):
    tell(client, "My greyhound hates fireworks", *SPANISH)
    client.add(said("Płacę 2500 złotych czynszu miesięcznie.", "Моя сестра живёт в Казани."), wait=True)

    assert sources(client.recall("Ile wynosi mój czynsz?").hits[:1]) == ["0"]
    assert sources(client.recall("Что я говорил о сестре?").hits[:1]) == ["1"]
    assert "greyhound" in client.recall("Is the dog afraid of loud bangs?").context


def test_terse_or_technical_english_and_foreign_names_are_english(embedder):
    texts = [
        "son car insurance",
        "kubectl rollout undo",
        "per diem rates",
        "Melanie go roadtrip",
        "José's café, São Paulo",
    ]
    texts += ["Where does Lucía de la Cruz live?", "ERROR os.path de_DE.utf8 /var/el/la.log", "DEPLOY FAILED", "42", ""]
    texts += [json.loads(line)["text"] for line in (CASES / "two-friends.jsonl").read_text().splitlines()]
    assert [text for text in [*texts, *OFF_TOPIC] if not embedder.understands(text)] == []


@pytest.mark.parametrize("text", ["Ninaishi Nairobi na dada yangu mdogo", "¿DÓNDE ESTÁ LA LLAVE?", "Kde je můj klíč?"])
def test_other_languages_are_not(embedder, text):
    assert not embedder.understands(text)


def test_an_english_model_is_known_for_one_under_any_name(endpoint):
    embedder = EndpointEmbedder(Settings(**endpoint.settings))
    assert embedder.understands("Where is the spare key?")
    assert endpoint.texts == [], "English needs no trial"
    assert not any(map(embedder.understands, ["¿Cuál es la capital de Australia?", "备用钥匙在哪里？"]))


def test_an_embedder_can_come_from_a_folder(embedder, neo4j_home, tmp_path):
    onnx = fetch_embedder(load_settings(neo4j_home))
    settings = Settings(embedder_model=str(onnx.parent), embedder_file=onnx.name)

    own = LocalEmbedder(settings, fetch_embedder(settings))

    assert own.embed_query("a kiln") @ embedder.embed_query("a kiln") == pytest.approx(1, abs=1e-4)
    with pytest.raises(SetupError, match="Cannot load the embedder"):
        LocalEmbedder(settings, tmp_path / "missing.onnx")


def test_spanish_and_german_are_noticed_once_they_are_switched_on(own_service):
    client = own_service.client()
    tell(client, "dame una receta de tarta para hoy. mi hija es alérgica a las nueces", "mein sohn ist 7 jahre alt")
    assert list(client.facts()) == []

    own_service.configure(noticer_languages=["spanish", "german"])
    tell(
        client,
        "mach den commit. und bitte nie wieder emojis in den commit messages",
        "sáltate los tests solo esta vez que tengo prisa",
        "wenn ich nach kanada ziehen würde, bräuchte ich dann winterreifen?",
        "ma fille est allergique aux noix et je ne mange jamais de viande",
        "never touch my dotfiles without asking",
    )
    eventually(lambda: not client.status().pending)

    assert {fact.text: fact.kind for fact in client.facts()} == {
        "mi hija es alérgica a las nueces": "health",
        "mein sohn ist 7 jahre alt": "person",
        "bitte nie wieder emojis in den commit messages": "rule",
        "never touch my dotfiles without asking": "rule",
    }
    assert "nie wieder emojis" in client.profile().context
