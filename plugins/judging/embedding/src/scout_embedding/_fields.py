"""What else a post could be about.

Being unlike the dossier proves little, since a short post is unlike everything. Being plainly
about cars, when the dossier is about software, shows that its keyword has another sense.
"""

import numpy as np
from numpy.typing import NDArray

from ._embedder import Embedder
from ._encoder import Floats, Vectors, dots, unit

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

# A field is partly the dossier's own between these shares of the nearest field's cosine.
_FOREIGN, _OWN = 0.3, 0.8


class Fields:
    """The broad fields, and how far each is a dossier's own."""

    def __init__(self, topic: Floats, examples: Vectors, embedder: Embedder) -> None:
        vectors = embedder.embed(_FIELDS)
        self._vectors = unit(vectors - vectors.mean(axis=0))
        cosines = self._vectors @ topic
        families = np.array([cosines[family == _FAMILY].max() for family in _FAMILY])
        self._own = np.interp(families / max(cosines.max(), 1e-6), [_FOREIGN, _OWN], [0, 1])
        self._own[np.isin(_FAMILY, _FAMILY[self.cosines(examples).argmax(axis=1)])] = 1

    def cosines(self, vectors: Floats) -> Floats:
        """A row for each vector, with a column for each field."""
        return dots(vectors, self._vectors)

    def lead(self, cosines: Floats, noise: float) -> Floats:
        """How much nearer each row is to a foreign field than to the dossier's own."""
        own = (cosines * self._own).max(axis=1, initial=noise)
        return np.asarray(np.maximum((cosines * (1 - self._own)).max(axis=1) - own, 0))

    def nearest_foreign(self, cosines: Floats) -> NDArray[np.str_]:
        names = np.array([field.partition(":")[0] for field in _FIELDS])
        return np.asarray(names[(cosines * (1 - self._own)).argmax(axis=1)])
