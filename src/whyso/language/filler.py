"""The words around a prompt that only address the agent, such as "hey, remind me" and "again, thanks"."""

import regex

from whyso.language.terms import terms_of

_READ = 120  # characters at each end
_PAUSE = r" ?[,.!:;–—-]+\s+"
_ASKS = r"(?:wh(?:at|o|en|ere|ich|y|ose)(?:['’]?[sd])?|hows?|if|whether)\b"
_A_NAME = rf"(?!{_ASKS}|i\b)(?-i:\p{{Lu}})"  # as in "OK Computer"
_YOU = r"(?:you|u|ya)"
_OPENING = regex.compile(
    r"(?i)\s*(?:"
    # These can be nothing else.
    rf"(?:he+y+a?|hi+ya?|hi|hello|yo|oi|ok(?:ay)?|oh|ah|u+m+|u+h+|erm|h+m+|ugh|lol|btw|by the way|anyway|also|so|and"
    rf"|please|pls|plz|out of (?:interest|curiosity)|just (?:wondering|curious|checking)|real quick"
    rf"|(?:one more|another|quick|random|dumb|silly|stupid) q(?:uestion)?)(?: there)?(?:{_PAUSE}|\s+(?!{_A_NAME}))"
    # These can, as in "morning routine" and "I forgot my passport", unless a pause or a question follows.
    rf"|(?:(?:good )?(?:morning|afternoon|evening)|sorry|wait|hang on|right|well|actually|thanks|question|quick one"
    rf"|(?:any|no) idea|(?:i )?(?:forg[eo]t|keep forgetting|(?:can['’]?t|don['’]?t) (?:remember|recall))"
    rf"|i(?: was|['’]?m)? wonder(?:ing)?|(?:do )?{_YOU} know)(?:{_PAUSE}|\s+(?={_ASKS}))"
    rf"|(?:(?:(?:can|could|would) {_YOU} (?:please |pls |just )?)?(?:remind|tell) me|refresh my memory"
    rf"|(?:do|can) {_YOU} (?:happen to |still )?(?:remember|recall))(?: again)?(?:{_PAUSE}|\s+(?!to\b))"
    r")"
)
_CLOSING = regex.compile(
    r"(?ir)(?:[\s,.!?]+(?:again|please|pls|plz|thx|lol|btw|haha|by any chance|by the way)"
    rf"|[,.!?]+\s+(?:thanks|thank {_YOU}|cheers|ta|sorry|any idea|i forg[eo]t|i can['’]?t remember|remind me"
    rf"|do {_YOU} (?:know|remember|recall)))[.!?\s]*$"
)


def without_filler(prompt: str) -> str:
    """It would match other prompts, and draw the vector away from the subject. A question mark stays."""
    start, end = 0, len(prompt)
    while start < _READ and (opening := _OPENING.match(prompt, start)):
        start = opening.end()
    while (least := max(start, len(prompt) - _READ)) < end and (closing := _CLOSING.match(prompt, least, end)):
        end = len(prompt[: closing.start()].rstrip(" ,.!?"))
    if (start, end) == (0, len(prompt)) or not terms_of(prompt[start:end]):
        return prompt
    return prompt[start:end] + "?" * ("?" in prompt[end:])
