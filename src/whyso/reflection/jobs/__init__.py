"""Every job and how often it runs, as in docs/reflection.md. The engine adds those that need its other parts."""

from datetime import timedelta

from whyso.model.reflection import JobName
from whyso.reflection import loops
from whyso.reflection.jobs import associate, facts, fading, learn, procedures, reconcile, thoughts, update_links
from whyso.reflection.task import Job

_OFTEN = timedelta(minutes=5)
_HOURLY = timedelta(hours=1)
_DAILY = timedelta(days=1)

JOBS: dict[JobName, Job] = {
    "reconcile": Job(reconcile.run, _DAILY),
    "learn": Job(learn.run, _OFTEN),
    "reinforce": Job(fading.reinforce, _OFTEN),
    "merge": Job(facts.merge, _HOURLY),
    "contest": Job(facts.contest, _HOURLY),
    "update_links": Job(update_links.run, _OFTEN),
    "procedures": Job(procedures.run, _OFTEN),
    "loops": Job(loops.run, _HOURLY),
    "associate": Job(associate.run, _DAILY, needs_model=True),
    "insights": Job(thoughts.insights, timedelta(hours=2), needs_model=True),
    "wander": Job(thoughts.wander, timedelta(hours=6), needs_model=True),
    "promote": Job(facts.promote, _DAILY),
    "invalidate": Job(fading.invalidate, _DAILY),
    "archive": Job(fading.archive, _DAILY),
    "prune": Job(fading.prune, _DAILY),
}
