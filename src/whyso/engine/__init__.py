"""All that whyso can do, for one caller. Routes, tools and spooled turns each call one of these methods."""

from whyso.engine.beliefs import Beliefs
from whyso.engine.dashboard import Dashboard
from whyso.engine.knowledge import Knowledge
from whyso.engine.learning import Learning
from whyso.engine.operations import Operations
from whyso.engine.outward import Outward
from whyso.engine.review import OwnersSay
from whyso.engine.transfers import Transfers


class Engine(Beliefs, OwnersSay, Knowledge, Dashboard, Transfers, Operations, Learning, Outward):
    """`Engine(parts, bearer)` is cheap, so each request has its own."""
