"""The labs, in the order of their tabs."""

from typing import Any

from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.labs import density, doe, median, regression
from practilab.core.studies.exhibits import with_study_page

LABS: dict[str, Lab[Any]] = {
    module.LAB.id: with_study_page(module.LAB) for module in (doe, density, regression, median)
}


def new_document() -> Document:
    return Document({name: lab.initial_state() for name, lab in LABS.items()})
