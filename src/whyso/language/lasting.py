"""What must not fade from disuse: what people say of themselves, and anything about health."""

import regex

_FIRST_PERSON = regex.compile(r"(?i)\b(?:i|im|ive|my|mine|myself|we|our)\b")
# A word too many only keeps a memory; a word too few can drop an allergy.
_HEALTH = regex.compile(
    r"""(?ix)\b(?:
      allerg|al[eé]rg|anaphyla|intoleran|co?eliac|gluten|lactose|epi-?pen|inhaler|asthma|diabet|insulin|epilep|seizure
    | medic|meds\b|prescri|pills?\b|tablets?\b|dos(?:e|es|age)\b|vaccin|diagnos|symptom|disease|disorder|syndrome
    | chronic|illness|sick|health|surger|transplant|implant|pacemaker|dialysis|chemo|cancer|tumou?r|stroke|heart\b
    | cardi[ao]|blood|kidney|liver\b|lungs?\b|thyroid|cholesterol|hypertens|migraine|pregnan|breastfe|injur|pain\b
    | disabilit|wheelchair|deaf|blind|hearing\ aid|depress|anxiety|bipolar|autis|dyslex|dementia|alzheimer|parkinson
    | crohn|lupus|eczema|gout\b|therap|psych|sober|addict|alcoholic|doctor|hospital|suffers?\b
    | (?:adhd|ptsd|ocd|hiv|ibs|copd|cpap)\b
    | \d+\ ?(?:mg|mcg|iu)\b
    | \p{L}{2,}(?:itis|osis|emia|pathy|ectomy|algia|farin|parin|cillin|mycin|cycline|statin|formin|olol|pril|sartan
        |azole|azepam|oxetine|traline|profen|dipine|xaban|mab|sone)\b
    | (?:can['’]?t|cannot|can\ not|must\ not|mustn['’]?t|shouldn['’]?t)\ (?:eat|drink|have|take)\b
    # Medicines are too many to list, but they are taken without an article.
    | (?:takes?|taking)\ (?!(?:an?|the|my|your|his|her|our|their|it|this|that|them|some|care|place|part|time|about
        |over|off|on|up|out|in|to|too|into|\d+)\b)\p{L}{4}
    )"""
)


def is_in_the_first_person(text: str) -> bool:
    return _FIRST_PERSON.search(text) is not None


def is_about_health(text: str) -> bool:
    return _HEALTH.search(text) is not None
