"""whyso's MemoryProvider for Hermes Agent. `whyso hermes install` wrote this folder, and overwrites it.

It uses the standard library only, so a rebuild of Hermes's environment leaves it working.
"""

from typing import Any


def register(ctx: Any) -> None:
    """Hermes imports this folder twice: once for the provider, and once for commands and hooks."""
    if hasattr(ctx, "register_command"):
        from .commands import USAGE, note_sender, slash_command
        from .greetings import greet
        from .history import note_history, note_quote

        ctx.register_hook("pre_gateway_dispatch", note_sender)
        ctx.register_hook("pre_gateway_dispatch", note_quote)
        ctx.register_hook("pre_llm_call", note_history)
        ctx.register_hook("pre_llm_call", greet)
        ctx.register_command(
            "whyso", slash_command, description="Review and question long-term memory", args_hint=USAGE
        )
    if hasattr(ctx, "register_memory_provider"):
        from .provider import WhysoProvider

        ctx.register_memory_provider(WhysoProvider())
