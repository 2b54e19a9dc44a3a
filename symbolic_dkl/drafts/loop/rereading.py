"""Reading a draft that was checked before."""

from symbolic_dkl.checker.options import Options
from symbolic_dkl.checker.workers.processes import CHECK_STEP
from symbolic_dkl.drafts.draft import Draft
from symbolic_dkl.drafts.jobs import task_arguments
from symbolic_dkl.drafts.loop.cache import CachedPool
from symbolic_dkl.drafts.text.sorts import Unsorted


def reread(unsorted: Unsorted, pool: CachedPool, options: Options) -> Draft:
    """The same draft as a first reading gives.

    An edit seldom changes what the whole draft shows of its names. So the workers start on the jobs as the
    last survey would make them, while this process makes the new one.
    """
    store, question = pool.store, ("last survey", sorted(unsorted.bare.files))
    if (last := store.recalled(question)) is not None:
        draft = unsorted.draft(last, store.answer)
        pool.begin(CHECK_STEP, (task_arguments(pool, step.job, options) for step in draft.steps if step.job))
    if (survey := unsorted.survey(store.answer)) != last:
        store.keep(question, survey)
        draft = unsorted.draft(survey, store.answer)
    return draft
