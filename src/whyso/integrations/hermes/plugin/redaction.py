"""In an installed plugin, this file is a copy of whyso/rules/redaction.py."""

from whyso.rules.redaction import redact, redact_json, redact_reply

__all__ = ["redact", "redact_json", "redact_reply"]
