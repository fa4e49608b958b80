"""A job that is split into parts, for several workers to share, shows as one."""

from annotate.models import Job

# The whole is in the first of these states that any part is in.
STATES = (Job.State.RUNNING, Job.State.QUEUED, Job.State.FAILED, Job.State.CANCELLED, Job.State.DONE)


def with_parts(job: Job) -> Job:
    """Sets the first part's fields to those of the whole, without saving them."""
    if job.parameters.get("parts", 1) == 1:
        return job
    parts = [job, *job.later_parts.all()]
    telling = min(parts, key=lambda part: STATES.index(Job.State(part.state)))
    done, total = sum(part.done for part in parts), sum(part.total for part in parts)
    rate = sum(
        (own.total - own.done) / own.seconds_left for own in parts if own.seconds_left and own.state == STATES[0]
    )
    job.state, job.stage, job.summary = telling.state, telling.stage, telling.summary
    job.done, job.total, job.seconds_left = done, total, round((total - done) / rate) if rate else None
    return job
