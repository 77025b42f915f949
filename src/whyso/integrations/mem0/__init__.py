"""mem0 2.2's `Memory` and `AsyncMemory`, on whyso. docs/mem0.md lists the differences."""

from whyso.integrations.mem0.asynchronous import AsyncMemory
from whyso.integrations.mem0.memory import Memory

__all__ = ["AsyncMemory", "Memory"]
