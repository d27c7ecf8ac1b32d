"""The tools. The SDK shows an agent each one's docstring, and checks its arguments."""

from itertools import islice
from typing import Annotated

from pydantic import Field

from scout_api import Scout
from scout_core import MAX_POST_CHARACTERS, make_search

from ._replies import Json, excerpt, marked, page, post

_TEXT_PAGE_CHARACTERS = 10_000

Id = Annotated[int, Field(description="A post's `id`, from find_posts.")]
Project = Annotated[str, Field(description="A `project`, from list_projects.")]
Text = Annotated[str, Field(min_length=1, max_length=MAX_POST_CHARACTERS)]
Limit = Annotated[int, Field(ge=1, le=50)]
Offset = Annotated[int, Field(ge=0, le=100_000, description="The last reply's `next_offset`.")]


class Tools:
    def __init__(self, scout: Scout, model: str) -> None:
        self._scout, self._model = scout, model

    def list_projects(self) -> Json:
        """List the projects that Scout watches for."""
        return {
            "projects": [
                {"project": each.project, "name": each.title, "description": each.description}
                for each in self._scout.workspace.dossiers().values()
            ]
        }

    def find_posts(
        self,
        search: str = "",
        view: str = "relevant",
        project: Project | None = None,
        intent: str | list[str] | None = None,
        platform: str | None = None,
        since: str | None = None,
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> Json:
        """Find stored posts, best first, each with Scout's draft of a reply if it has one.

        `search` takes words, "phrases", prefixes such as back* and -words to leave out.
        `view` is relevant, reply (who needs a reply, the most urgent first), open (not yet dealt
        with), review (open and ungraded), misses (dropped and ungraded), done or all.
        `intent` is question, problem, request, praise, leaving or mention.
        `since` is a date or an age such as 7d, and leaves out posts written before then.
        To see what broke for people this week, give intent "problem" and since "7d".
        Long texts are cut short; read_post has the whole.
        """
        workspace = self._scout.workspace
        asked = make_search(
            workspace,
            search,
            view=view,
            project=project,
            intent=intent or (),
            platform=platform,
            since=since,
        )
        rows = iter(workspace.reader.find(asked, None if since else offset + limit + 1))
        if start := asked.since:
            # A search goes by when a post was found, and a first scan finds old posts too.
            rows = (row for row in rows if (row.evaluation.post.created_at or start) >= start)
        return page(list(islice(rows, offset + limit + 1)), offset, limit)

    def read_post(self, id: Id, offset: Offset = 0) -> Json:
        """Read one post's whole text, a page at a time."""
        row, end = self._scout.get(id), offset + _TEXT_PAGE_CHARACTERS
        shown = post(row)
        shown["untrusted"]["text"] = row.text[offset:end]
        return marked(post=shown, next_offset=end if len(row.text) > end else None)

    def thread(self, id: Id, limit: Limit = 20, offset: Offset = 0) -> Json:
        """Read the stored posts of a post's conversation in order, with the team's replies."""
        return page(self._scout.thread(id), offset, limit)

    def why(self, id: Id) -> Json:
        """Explain a post's score and draft: each verdict, who gave it, and what it rested on."""
        sections = [
            {"title": each.title, "lines": [[label, excerpt(text)] for label, text in each.lines]}
            for each in self._scout.why(id)
        ]
        return marked(untrusted={"sections": sections})

    def trends(self, project: Project | None = None, days: int = 7) -> Json:
        """Count relevant posts by intent and platform, against the period before.

        It also gives the week's themes and any bursts of reports. Their `evaluation_ids` are the
        ids of their first posts.
        """
        found = self._scout.trends(project, days=days)
        for theme in (each for one in found for each in (*one["themes"], *one["bursts"])):
            del theme["evaluation_ids"][10:]
        return marked(untrusted={"projects": found})

    def answer(self, project: Project, question: Text) -> Json:
        """Find up to three passages of a project's documentation that answer a question.

        Nobody has accepted a passage as a fact, so a reply that quotes one will not pass the gates.
        """
        found = self._scout.answer(project, question)
        return marked(confident=found["confident"], untrusted={"passages": found["passages"]})

    def check_draft(self, project: Project, platform: str, text: Text) -> Json:
        """Check a reply, as it would be pasted, against a project's facts and a platform's limit.

        It passes only if it says nothing but what the dossier supports, in the dossier's words.
        Passing is not approval, and nothing is stored or sent.
        """
        checked = self._scout.check_draft(project, platform, text)
        violations = checked.pop("violations")
        return marked(**checked, untrusted={"violations": violations[:50]})

    def grade_post(self, id: Id, relevant: bool, note: str = "") -> Json:
        """Record your opinion of whether a post is relevant to its project, with your reason.

        It is stored as a model's grade, which the operator can see. It replaces no person's
        grade, teaches Scout nothing and approves nothing.
        """
        self._scout.grade_as_model(id, relevant, model=self._model, note=note)
        return {"id": id, "relevant": relevant, "recorded_as": f"the model {self._model}"}
