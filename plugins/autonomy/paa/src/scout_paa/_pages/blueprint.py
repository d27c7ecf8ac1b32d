"""The blueprint that the Autonomy pages share."""

from datetime import datetime

from flask import Blueprint

from .._records import above
from .._wording import meaning, title

pages = Blueprint(
    "autonomy",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/autonomy/static",
)
pages.add_app_template_filter(datetime.fromisoformat, "instant")
pages.add_app_template_filter(meaning, "position_meaning")
pages.add_app_template_filter(title, "task_title")
pages.add_app_template_test(above, "above_position")
