"""Whether something that was said in a project holds only there, or follows the person everywhere."""

import regex

_EVERYWHERE = regex.compile(
    r"(?i)\b(?:everywhere|anywhere|globally|in general"
    r"|(?:any|every|all|each|both|which(?:ever)?|whatever)(?: \w+){0,3} (?:repo|project|codebase)\w*)\b"
)
_A_PERSONAL_TASTE = regex.compile(
    r"(?i)\b(?:for me|to me|ask me|tell me|of mine|i (?:hate|like|love|prefer|can['’]?t))\b"
)
_BEYOND_IT = regex.compile(r"(?i)\b(?:not (?:just|only)|other (?:repo|project)\w*)\b")
_OF_THIS_WORK = regex.compile(
    r"(?i)(?<!from )\b(?:we|our|here)\b|\bthis (?!is\b)\w+|\w/\w|\w\.(?!g\b|e\b)[a-z]{2,4}\b|[a-z]_[a-z]"
    r"|\b(?:migrations?|schemas?|folders?|director(?:y|ies)|endpoints?|modules?|vendor\w*|staging|prod(?:uction)?"
    r"|deploy\w*|releases?|(?:to|on|into|from) (?:main|master|develop)|make(?:file| \w*(?:lint|test|gen|check|build))"
    r"|(?:through|via|with) make|ci|database|db|api|changelog|lock ?file|fixtures?|generated|p?npm|yarn|bun|poetry)\b"
)
_THIS_PROJECT = regex.compile(r"(?i)\bthis (?:repo|repository|project|codebase|code base)\b")


def names_this_project(words: str) -> bool:
    """The one sign that needs no reading of the statement's kind. "We" and "our" may be a family."""
    return bool(_THIS_PROJECT.search(words)) and not _EVERYWHERE.search(words) and not _BEYOND_IT.search(words)


def holds_only_here(words: str, kind: str, sounds_local: bool) -> bool:
    """A rule does if it speaks for a team or names a part of the work. One on how to talk or write does not."""
    if _EVERYWHERE.search(words):
        return False
    is_of_the_work = kind == "rule" and _OF_THIS_WORK.search(words) and not _A_PERSONAL_TASTE.search(words)
    return sounds_local or kind == "project" or bool(is_of_the_work)
