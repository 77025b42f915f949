"""mem0's `AsyncMemory`."""

from collections.abc import Generator, Mapping
from typing import Any, Self

from whyso.client.asynchronous import Threaded, awaited, made_by
from whyso.integrations.mem0.memory import Memory


class AsyncMemory(Threaded[Memory]):
    __init__ = made_by(Memory)

    @classmethod
    def from_config(cls, config_dict: Mapping[str, Any]) -> Self:
        memory: Self = cls(config_dict)
        return memory

    def __await__(self) -> Generator[Any, None, Self]:
        """Programs written for mem0 1 await `from_config`."""
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.blocking.close()

    add = awaited(Memory.add)
    search = awaited(Memory.search)
    get = awaited(Memory.get)
    get_all = awaited(Memory.get_all)
    update = awaited(Memory.update)
    delete = awaited(Memory.delete)
    delete_all = awaited(Memory.delete_all)
    history = awaited(Memory.history)
    reset = awaited(Memory.reset)
