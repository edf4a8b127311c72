"""Retraining and relabelling from the page, and how the jobs are getting on."""

from flask import Blueprint, Response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from phanloai.nightly.labelling import relabel
from phanloai.nightly.retraining import retrain
from phanloai.web.context import context
from phanloai.web.jobs import Job, Work

routes = Blueprint("upkeep", __name__)

REFRESH_SECONDS = 2


@routes.get("/topics/jobs")
def jobs() -> Response:
    """It reloads itself while a job runs, which a page with forms must not."""
    is_busy = any(job.is_alive() for job in latest_jobs().values())
    page = render_template("jobs.html", model_file=context().model_file)
    return Response(page, headers={"Refresh": str(REFRESH_SECONDS)} if is_busy else {})


@routes.post("/topics/retrain")
def start_retraining() -> ResponseReturnValue:
    served = context()
    return _start("retrain", lambda _: retrain(served.archive, served.model_file))


@routes.post("/topics/relabel")
def start_relabelling() -> ResponseReturnValue:
    served = context()
    return _start("relabel", lambda progress: relabel(served.archive, served.model_file, progress=progress))


@routes.app_template_global()
def latest_jobs() -> dict[str, Job]:
    return context().jobs.latest


def _start(kind: str, work: Work) -> ResponseReturnValue:
    context().jobs.start(kind, work)
    return redirect(url_for(".jobs"), 303)
