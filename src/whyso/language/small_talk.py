"""Text that says little alone: greetings and thanks, and prompts that lean on the turns before them."""

from collections.abc import Sequence

import regex

from whyso.language.terms import terms_of

_LONGEST = 200
_GREETING = (
    r"h+i+|he+y+a?|hello+|hiya|howdy|yo|greetings|(?:good ?)?(?:morning|afternoon|evening|night)|good day"
    r"|thanks?(?: you)?(?: a (?:lot|ton|million|bunch))?|many thanks|thx|ty|cheers|(?:good ?)?bye|welcome back"
)
_PLEASANTRY = (
    r"how(?: a|['’])re (?:you|things)(?: doing)?(?: today)?|how have you been|how(?:['’]?s| is) (?:it going|life"
    r"|everything|your day)|what(?:['’]?s| is) (?:up|new)|sup|are you (?:still )?there"
    r"|(?:good|nice|great) to (?:see|meet|hear from|talk to) you|see (?:you|ya)(?: later| soon| tomorrow)?"
    r"|talk (?:to you )?(?:later|soon)|take care|have a (?:good|great|nice) (?:one|day|night|weekend)"
    r"|hope (?:you['’]re|you are|all is) (?:doing )?well|long time no see|for (?:the|your) help|that help(?:s|ed)"
    r"|(?:that |it )?(?:sounds?|looks?) (?:good|great|fine)|makes sense|got it|will do|go (?:ahead|on)|carry on"
    r"|no (?:problem|worries)|never ?mind|you['’]re welcome|(?:i )?appreciated?(?: it)?|well done|good job"
    r"|ok(?:ay)?|kk?|yes|yeah|yep|yup|no|nope|sure|al+ ?right|right|fine|good|great|cool|nice|perfect|awesome"
    r"|excellent|wow|oh|ah|h+m+|u+m+|lol|(?:ha){2,}|sorry|done|noted|understood|agreed|exactly|continue|please"
    r"|hola|bonjour|salut|hallo|ciao|ol[aá]|gracias|merci|danke|obrigad[oa]|grazie|buenos d[ií]as|guten morgen"
    r"|bom dia|привет|спасибо"
)
_UNSPACED_PLEASANTRY = (
    r"[你您]好[吗啊呀]?|早上好|晚上好|早安|晚安|[谢謝]{2}[你您]?|好的|再[见見]|嗯+|哈哈+|こんにちは|こんばんは"
    r"|おはよう(?:ございます)?|ありがとう(?:ございます|ございました)?|はい|안녕(?:하세요)?|감사합니다|고마워요?"
)
_SMALL_TALK = regex.compile(
    rf"\b(?i:{_GREETING})\b(?:,? (?:there|\p{{Lu}}\p{{Ll}}+(?=\s*(?:[,.!]|$))))?"
    rf"|\b(?i:{_PLEASANTRY})\b|{_UNSPACED_PLEASANTRY}",
    regex.POSIX,  # the longest alternative wins
)

_LEANS_BACK = regex.compile(
    r"(?i)^\W*(?:and|but|or|so|also|what about|how about)\b|\b(?:it|its|that|those|them|they|their|he|him|his|she|her"
    r"|there|the (?:other|same|first|second|last|latter|former)|(?:that|this|which) one)\b"
)
_EMPTY = frozenset(terms_of("one ones thing first second last latter former else tell mean remind go ahead detail"))
_MOST_OWN_TERMS = 2
_BORROWED_CHARS = 300


def is_small_talk(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    rest, pleasantries = _SMALL_TALK.subn(" ", text)
    asks_something = regex.search(r"(?i)\b(?:who|what|when|where|which|why|how)\b", rest)
    return not terms_of(rest) and not asks_something and (pleasantries > 0 or not regex.search(r"\w", text))


def with_context(prompt: str, recent: Sequence[str]) -> str:
    """`recent` are the turns before it, oldest first. A prompt that can stand alone borrows nothing."""
    if not recent or not _is_vague(prompt):
        return prompt
    borrowed: list[str] = []
    for turn in reversed(recent):
        if not is_small_talk(turn):
            borrowed.insert(0, turn[:_BORROWED_CHARS])
            if len(borrowed) >= 2 and not _is_vague(turn):
                break
    return "\n".join([*borrowed, prompt])


def _is_vague(prompt: str) -> bool:
    own = set(terms_of(prompt)) - _EMPTY
    return not is_small_talk(prompt) and (not own or (len(own) <= _MOST_OWN_TERMS and bool(_LEANS_BACK.search(prompt))))
