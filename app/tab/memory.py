"""What a tab holds outside the document. It outlives the widgets, which a change of language or size makes anew."""

from dataclasses import dataclass, field

from practilab.core.course.lessons.trail import Trail
from practilab.core.framework.state import Study, StudyResult


@dataclass
class TabMemory:
    page: str = ""
    trail: Trail = field(default_factory=Trail)
    answers: dict[tuple[str, int], str | int] = field(default_factory=dict)
    """What was typed or chosen but not checked, by lesson and step."""
    study: Study | None = None
    """The study form as it is filled in."""
    study_result: StudyResult | None = None
    """The last result that the form was shown for."""
