"""One self-contained HTML page about some trips."""

import logging
import math
from pathlib import Path
from typing import Final

import jinja2
from plotly.offline import get_plotlyjs

from edge_emotion.review.digest import digest
from edge_emotion.review.scoring import KINDS, MATCHING_RULE, Tally
from edge_emotion.trips.trip import Trip

BINS_IN_ALL: Final = 40_000  # Shared between the trips, which bounds the page's size.
LEAST_BINS: Final = 500
log = logging.getLogger(__name__)


def _clock(seconds: float) -> str:
    if math.isinf(seconds):
        return "the end"
    return f"{int(seconds // 3600)}:{int(seconds % 3600 // 60):02d}:{int(seconds % 60):02d}"


def render_report(paths: list[Path]) -> str:
    digests = []
    for index, path in enumerate(paths, 1):
        log.info("reading %s (%d of %d)", path.name, index, len(paths))
        with Trip(path) as trip:
            digests.append(digest(trip, max(BINS_IN_ALL // (len(paths) + 2), LEAST_BINS)))
    digests.sort(key=lambda d: (d.header.device, d.header.sequence))
    drivers = sorted({d.header.driver or "" for d in digests})
    groups = [
        (name or "(unassigned)", [d for d in digests if (d.header.driver or "") == name])
        for name in drivers
    ]
    if len(groups) > 1:
        groups.append(("(everyone)", digests))
    rows = [
        (name, kind, len(members), sum((d.tallies[kind] for d in members), Tally()))
        for name, members in groups
        for kind in KINDS
    ]
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["clock"] = _clock
    template = environment.get_template("report.html")
    return template.render(trips=digests, rows=rows, rule=MATCHING_RULE, plotly=get_plotlyjs())
