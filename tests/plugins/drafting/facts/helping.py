"""Posts that match a fact, and whether a reply from that fact would help."""

FACTS = {
    "restart": {
        "text": "Acme can restart each worker after a set number of tasks, which frees its memory.",
        "questions": [
            "Can workers be restarted to free memory?",
            "My workers keep leaking memory.",
        ],
    },
    "notebooks": {
        "text": "Acme has built-in support for Jupyter notebooks.",
        "questions": ["Does it support notebooks?", "Is notebook support on by default?"],
    },
    "python": {"text": "Acme requires Python 3.9 or newer."},
    "autofix": {
        "text": "Acme's autofix removes unused imports for you.",
        "questions": ["Can it fix errors automatically?", "Can autofix delete imports?"],
    },
}
DOSSIER_FACTS = [{"id": id, **fact} for id, fact in FACTS.items()]

# Each post has its intent, the fact that it matches, and the cause of abstaining, if any.
POSTS = {
    "Can Acme's workers be restarted now and then to free memory?": ("question", "restart", None),
    "I need Acme to support notebooks.": ("mention", "notebooks", None),
    "Love Acme! Does it support notebooks?": ("praise", "notebooks", None),
    "Notebook support in Acme": ("mention", "notebooks", None),
    "I need Acme to restart workers.": ("leaving", "restart", None),
    "Acme's workers keep eating memory.": ("mention", "restart", None),
    "Acme workers run on machines with little memory.": ("mention", "restart", "asks_nothing"),
    "I don't want unused imports. Would Acme help?": ("question", "autofix", None),
    "My Acme workers keep leaking memory.": ("problem", "restart", None),
    "My linter broke again. Can Acme's autofix delete imports?": ("question", "autofix", None),
    "Acme won't start on Python 3.6. Which version do I need?": ("problem", "python", None),
    "Acme's new Python requirement broke our builds.": ("problem", "python", "no_remedy"),
    "Acme's support for notebooks is lovely.": ("praise", "notebooks", "asks_nothing"),
    "We run Acme's autofix on our imports.": ("mention", "autofix", "asks_nothing"),
    "Moving off Acme, whose workers keep leaking memory.": ("leaving", "restart", "asks_nothing"),
    "Acme 0.6 added notebook support by default, but this page doesn't say so.": (
        "problem",
        "notebooks",
        "already_said",
    ),
    "Acme now supports notebooks. Who reviews the release notes?": (
        "question",
        "notebooks",
        "already_said",
    ),
    "Acme's autofix deleted imports that we needed and broke production. Furious.": (
        "problem",
        "autofix",
        "no_remedy",
    ),
    "Acme's autofix deleted imports. Why would autofix do that?": (
        "question",
        "autofix",
        "no_remedy",
    ),
}
