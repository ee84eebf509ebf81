"""What a tab holds outside the document. It outlives the widgets, which a change of language makes anew."""

from dataclasses import dataclass, field

from practilab.core.framework.state import Study, StudyResult


@dataclass
class TabMemory:
    page: str = ""
    answers: dict[str, str | int] = field(default_factory=dict)
    """What was typed or chosen but not checked, by the key of the step."""
    study: Study | None = None
    """The study form as it is filled in."""
    study_result: StudyResult | None = None
    """The last result that the form was shown for."""
    study_step: str = ""
    """The key of the step on which the form was last on view."""
