"""The public names of grading. docs/integrator/extending.md says what they are for."""

from ._contract import SCHEMA_VERSION, Detail, Dimension, causal_form, grade_schema
from ._explain import summary
from ._figures import Figures, ProjectFigures, Rate, figures, random_sample
from ._model_grades import save_model_grade
from ._phrasings import Phrasing, offered_phrasing, offered_phrasings
from ._pinned import Label, Selection, Snapshot, labels, pinned, selection, snapshot
from ._queue import Queued, queue
from ._reading import (
    Revision,
    all_grades,
    eligible_grades,
    grades_of,
    history,
    latest_revision_id,
    read_grades,
    standing_grades,
)
from ._records import Graded, eligible
from ._selection import Item, Learner
from ._settings import learning_notice
from ._submissions import DECLINED, GradeConflict, InvalidGrades, Submission
from ._tables import Grades
from ._writer import StateManager, state_manager

__all__ = [
    "DECLINED",
    "SCHEMA_VERSION",
    "Detail",
    "Dimension",
    "Figures",
    "GradeConflict",
    "Graded",
    "Grades",
    "InvalidGrades",
    "Item",
    "Label",
    "Learner",
    "Phrasing",
    "ProjectFigures",
    "Queued",
    "Rate",
    "Revision",
    "Selection",
    "Snapshot",
    "StateManager",
    "Submission",
    "all_grades",
    "causal_form",
    "eligible",
    "eligible_grades",
    "figures",
    "grade_schema",
    "grades_of",
    "history",
    "labels",
    "latest_revision_id",
    "learning_notice",
    "offered_phrasing",
    "offered_phrasings",
    "pinned",
    "queue",
    "random_sample",
    "read_grades",
    "save_model_grade",
    "selection",
    "snapshot",
    "standing_grades",
    "state_manager",
    "summary",
]
