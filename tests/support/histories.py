"""Things that people might say, at times that may tie, for the properties of the belief rules."""

from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st

CITIES = ["Lisbon", "Porto", "Brooklyn", "New York"]
TOPICS = [
    [form.format(city) for form in ("I live in {}.", "I moved to {}.", "Mara lives in {}.") for city in CITIES]
    + ["I no longer live in Lisbon.", "I moved to Porto in 2010.", "Mara moved to Porto."],
    ["The retry limit is 3.", "The retry limit is 5.", "The retry limit is now 5.", "The retry limit is now 7."],
    ["My birthday is 5 April.", "My birthday is 4 May.", "Actually, my birthday is 4 May."],
    ["I like rowing.", "I don't like rowing.", "I don't like rowing any more."],
]
TIMES = [datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=60 * number) for number in range(5)]


@st.composite
def histories(draw, roles=("user", "assistant"), times=TIMES, fewest=2):
    """Messages on one topic, so that they bear on each other."""
    message = st.fixed_dictionaries(
        {
            "text": st.sampled_from(draw(st.sampled_from(TOPICS))),
            "role": st.sampled_from(["user", "user", *roles]),
            "speaker": st.sampled_from([None, None, "Mara"]),
            "session": st.sampled_from("ab"),
            "at": st.sampled_from(times),
        }
    )
    messages = draw(st.lists(message, min_size=fewest, max_size=8))
    return [each | {"id": str(number), "seq": number} for number, each in enumerate(messages)]
