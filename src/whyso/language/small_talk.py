"""Greetings, thanks and acknowledgements: text that asks nothing of memory and adds nothing to it."""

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


def is_small_talk(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    rest, pleasantries = _SMALL_TALK.subn(" ", text)
    asks_something = regex.search(r"(?i)\b(?:who|what|when|where|which|why|how)\b", rest)
    return not terms_of(rest) and not asks_something and (pleasantries > 0 or not regex.search(r"\w", text))
