NO_SERVER = "AcmeDB runs inside your process, with no server."
FACTS = [
    {
        "id": "no-server",
        "text": NO_SERVER,
        "safe_phrasings": ["No server is needed."],
        "questions": ["Is there a database I can use without running a server?"],
        "resources": ["start"],
    },
    {"id": "licence", "text": "AcmeDB is under the MIT licence.", "questions": ["Which licence?"]},
    {"id": "encryption", "text": "AcmeDB encrypts its files at rest."},
]
KEYS = {
    "name": "AcmeDB",
    "description": "An embedded database.",
    "keywords": ["acmedb", "database"],
    "facts": FACTS,
    "resources": [
        {"id": id, "label": id.title(), "canonical_url": f"https://example.org/{id}"}
        for id in ("start", "docs", "faq")
    ],
    "known_gaps": [{"id": "replication", "question": "Does it replicate?"}],
}
ASKS_FOR_NO_SERVER = "Which database can I use without running a server?"
