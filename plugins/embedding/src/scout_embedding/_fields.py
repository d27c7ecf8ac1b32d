"""What else a post could be about.

Being unlike the dossier proves little, since a short post is unlike everything. Being plainly
about cars, when the dossier is about software, shows that its keyword has another sense.
"""

import numpy as np

from ._embedder import Embedder
from ._encoder import Vectors, unit

# The fields of one family are never taken for each other's rivals.
_FAMILIES = (
    (
        "programming: code, functions, variables, errors, libraries",
        "web development: pages, browsers, servers, JavaScript, requests",
        "databases: tables, queries, SQL, data storage",
        "system administration: Linux, files, scripts, deployment, cloud",
        "computers and phones: devices, apps, software updates",
        "artificial intelligence: machine learning, statistics",
        "mathematics and physics: equations, theory, experiments",
    ),
    (
        "medicine: doctors, patients, symptoms, disease, treatment",
        "feelings and mental health: stress, sadness, therapy",
        "exercise: gym, running, diet, weight",
    ),
    (
        "work: jobs, office, meetings, boss, email",
        "business: companies, sales, marketing, customers",
        "money: banks, payments, stocks, prices, crypto",
        "shopping: orders, shops, discounts, delivery",
    ),
    (
        "weather: rain, snow, wind, temperature",
        "disasters: emergency, victims, rescue, damage",
        "energy and the environment: climate, oil, pollution",
    ),
    (
        "politics: government, elections, president, committee",
        "law and crime: police, courts, arrests, spies",
        "war: army, soldiers, attacks, weapons",
    ),
    (
        "music: songs, albums, bands, singers, concerts",
        "films and television: episodes, actors, comedy, shows",
        "celebrities: fans, gossip, idols",
    ),
    (
        "love: dating, boyfriend, girlfriend, wedding",
        "family: children, parents, babies",
        "parties: birthdays, holidays, weekend fun with friends",
    ),
    ("cooking: recipes, baking, fruit, dinner, restaurants", "drinks: coffee, beer, wine, bars"),
    ("cars: engines, mechanics, driving, bikes", "transport: trains, ships, planes, traffic"),
    ("home repair: tools, paint, plumbing, cleaning", "houses: rooms, furniture, rent"),
    ("animals: wildlife, pets, species, birds, zoo",),
    ("plants: gardens, leaves, trees, farming, crops",),
    ("chemistry and materials: metals, acids, reactions",),
    ("industry: factories, machines, construction, engineering",),
    ("space: planets, rockets, stars",),
    ("sport: match, team, players, season, score, coach",),
    ("video games: players, levels, weapons, quests",),
    ("books: novels, authors, poetry, reading",),
    ("art and design: painting, photography, museums",),
    ("jokes: memes, funny pictures, lol",),
    ("fashion: clothes, shoes, colours, hair, make-up",),
    ("school: students, teachers, exams, university",),
    ("religion: God, church, prayer, faith",),
    ("history: kings, empires, ancient times",),
    ("philosophy: ideas, beliefs, arguments",),
    ("travel: islands, cities, villages, provinces, hotels",),
)
_FIELDS = [field for family in _FAMILIES for field in family]
_FAMILY = np.repeat(np.arange(len(_FAMILIES)), [len(family) for family in _FAMILIES])

_NEARLY_AS_CLOSE = 0.6
_NOISE = 0.08
"""Any text is about this close to some field."""


class Fields:
    """A dossier's own fields, and their rivals."""

    def __init__(self, anchors: Vectors, embedder: Embedder) -> None:
        """`anchors` are the dossier's topic, then its examples."""
        vectors = embedder.embed(_FIELDS)
        self._vectors = unit(vectors - vectors.mean(axis=0))
        closeness = anchors @ self._vectors.T
        topic = closeness[0]
        own = [*np.flatnonzero(topic >= _NEARLY_AS_CLOSE * topic.max()), *closeness.argmax(axis=1)]
        self._is_own = np.isin(_FAMILY, _FAMILY[own])

    def rival(self, passage: Vectors) -> tuple[str, float]:
        """The field nearest to a passage, and its lead over the dossier's own."""
        closeness = self._vectors @ passage
        nearest = int(closeness.argmax())
        lead = closeness[nearest] - closeness[self._is_own].max(initial=_NOISE)
        return _FIELDS[nearest].partition(":")[0], float(lead)
