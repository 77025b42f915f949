"""Whether the words after "my password is" are the password, or talk about it; and where they end.

The plugin gets a copy of this file, so it may import only the standard library.
"""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These begin the rest of the sentence.
_CONJUNCTIONS = _words(
    """and or but so because cause since if unless when whenever while until till which that who where though although
    as then btw please pls plz thanks thx lol haha ok okay now anymore again too also anyway today tonight tomorrow
    yesterday currently obviously apparently right for just don't dont can can't could should would will
    last next remember keep note save fyi ideally except however otherwise tho everywhere still
    y pero und aber et mais mas ma maar и но"""
)
# A passphrase may have these inside it.
_SMALL_WORDS = _words(
    """a an the my your his her our their its this these those i you he she we they it i'm it's i've i'll on in at to
    of by with without from into under over behind inside near via per like than after before between about is was are
    were be been has have had do does did not no never all any some each every both there here what whatever how why
    using such either neither only up out off down within through
    el la los las un una en de del que muy no es der die das ein eine im auf nicht zu sehr le les une dans sur trop pas
    très o um uma na não muito il troppo het een niet te в на не слишком"""
)
_DESCRIPTIONS = _words(
    """correct incorrect valid invalid secure insecure safe unsafe known unknown set unset wrong weak weaker strong
    stronger long longer short shorter empty blank lost forgotten stolen fine good bad old new optional mandatory hidden
    reset sent kept written given taken shown chosen broken gone same different easy easier hard harder simple complex
    unique random private public secret sensitive important necessary essential crucial critical enough very quite
    pretty really way more less most much still always often sometimes usually also already probably definitely actually
    basically literally totally completely simply only just something nothing anything somewhere one two three four five
    six seven eight nine ten twelve characters chars digits letters words case plain plaintext visible available
    unavailable vulnerable acceptable unacceptable guessable compulsory temporary permanent default ready due active
    inactive missing working failing expiring getting being going changing coming showing sitting giving causing taking
    annoying confusing pending leaking driving making looking saying asking terrible awful horrible stupid silly dumb
    great better best worse worst impossible difficult obvious common similar identical equal present absent null true
    false none part stuck loose bent cute nice lovely made held put read built done used bcrypt hash encryption text
    string field input policy manager required confidential personal mine yours compliant robust okay useless ridiculous
    flag option argument parameter switch instead enter minimum maximum min max must use ensure check create store sorry
    falsch richtig sicher abgelaufen incorrecta correcta segura incorreta errada faux sbagliata fout неверный"""
)
_DESCRIBING_FORM = re.compile(r"[a-z]{2,}[^e]ed|(?:case|auto|well|non|self|hard|pre|user|time|one|\d+)-[a-z]+|--?\w.*")
_PARTICIPLE = re.compile(r"(?:[b-df-hj-np-rt-z](?<!sh)|[^s]s|i|[ae]sh|guess|process|access)ed$")
_WORD = re.compile(r" ?(?P<word>[^\s\"`,;()\[\]—–\u2e80-\uffff]{1,200})")
_MOST_WORDS = 24


def is_unwordlike(value: str) -> bool:
    return bool(re.search(r"[\d_@#$%^&*+=~]|[!?].|[a-z][A-Z]|\w-\w+-\w", value))


def is_talk(word: str) -> bool:
    word = word.lower().replace("’", "'")
    return word in _CONJUNCTIONS or word in _SMALL_WORDS or _describes(word)


def spoken_end(text: str, start: int, is_a_phrase: bool) -> int | None:
    """Where the secret that is said at `start` ends. None for "on the fridge" or "too short"."""
    clause = _clause(text, start)
    words = [word for word, _ in clause]
    if not words or (words[0].isdigit() and len(words[0]) < 4 and (len(words) == 1 or is_talk(words[1]))):
        return None
    length = _length(words, _CONJUNCTIONS)
    if not is_a_phrase and not _reads_as_a_motto(words[:length]):
        length = _length(words, _CONJUNCTIONS | _SMALL_WORDS, hold=not is_unwordlike(words[0]))
    while length and words[length - 1] in _SMALL_WORDS:
        length -= 1
    if not length or not _is_a_secret(words[:length], is_a_phrase):
        return None
    if words[length : length + 1] == ["and"] and len(words) == length + 2 and not is_talk(words[-1]):  # salt and pepper
        length += 0 if is_unwordlike(text[start : clause[0][1]]) else 2
    return clause[length - 1][1]


def _clause(text: str, start: int) -> list[tuple[str, int]]:
    """Each word up to the next punctuation, with its end."""
    words: list[tuple[str, int]] = []
    while len(words) < _MOST_WORDS and (found := _WORD.match(text, start)):
        word = found["word"].rstrip(".:!?'")
        if not any(map(str.isalnum, word)):
            break
        words.append((word.lower().replace("’", "'"), found.start("word") + len(word)))
        if word != found["word"]:
            break
        start = found.end()
    return words


def _length(words: list[str], ends: frozenset[str], hold: bool = False) -> int:
    """With `hold`, a small word between the words of a longer phrase does not end it: "seven owls in blue hats"."""
    for place, word in enumerate(words):
        goes_on = hold and place and (word in ("of", "over") or (place > 1 and word in ("in", "on", "the", "my")))
        if word in ends and not (goes_on and words[place + 1 :] and not is_talk(words[place + 1])):
            return place
    return len(words)


def _reads_as_a_motto(words: list[str]) -> bool:
    return len(words) > 2 and words[0] in ("i", "we") and words[1] in ("love", "like", "hate", "am", "want", "miss")


def _is_a_secret(words: list[str], is_a_phrase: bool) -> bool:
    if words[0].endswith("'s") and len(words) > 1:  # a hint: Mara's birthday
        return False
    if not is_talk(words[0]) or _reads_as_a_motto(words):
        return True
    if len(words) == 1 and words[0].endswith("ed"):  # gardenshed, but not expired
        return words[0] not in _DESCRIPTIONS and not _PARTICIPLE.search(words[0])
    plain = sum(not is_talk(word) for word in words)
    if words[0] in _SMALL_WORDS:  # "the cat sat on the mat", but not "the same as before" or "in my wallet"
        return is_a_phrase and words[0] in ("the", "my", "a", "i") and plain >= 3 and not any(map(_describes, words))
    return plain >= (2 if words[0] in _DESCRIPTIONS else 3) and not is_talk(words[1]) and not _is_an_adverb(words[1])


def _describes(word: str) -> bool:
    return word in _DESCRIPTIONS or _DESCRIBING_FORM.fullmatch(word) is not None or _is_an_adverb(word)


def _is_an_adverb(word: str) -> bool:
    return re.fullmatch(r"[a-z]{2,}(?:e|t|al|ful|ous|er|ar|m|k|g|c|d)ly|easily|temporarily", word) is not None
