from itertools import batched, count, islice

from hypothesis import example, given
from hypothesis import strategies as st

from scout_core import Batch, Post
from scout_http.api import Poll, plain_text, sweep

OVERLAP = 10


class Numbers:
    """Lists (time, number) pairs."""

    def __init__(self):
        self.items = []

    def pages(self, floor, ceiling):
        listed = [item for item in self.items if ceiling is None or item[0] <= ceiling]
        return batched(sorted(listed, reverse=True), 3)

    def stamp(self, item):
        return item

    def build(self, items):
        return Batch(tuple(Post(text=str(number)) for _, number in items))


def poll(marks, now):
    return Poll(client=None, request=None, now=now, since=1, marks=marks, established=False)


@given(
    st.lists(
        st.tuples(
            st.integers(0, 30),
            st.lists(st.integers(-OVERLAP, 0) | st.integers(1, 500), max_size=12),
            st.none() | st.integers(0, 3),
        ),
        max_size=8,
    )
)
@example([(0, [0, 62], None), (22, [], 1), (29, [0], 0), (11, [], None)])
def test_nothing_is_lost_however_posts_are_dated_and_polls_cut_short(rounds):
    listing, marks, now, read = Numbers(), {}, 100, set()
    for elapsed, offsets, pages_until_killed in [*rounds, (0, [], None)]:
        now += elapsed
        listing.items += [(now + by, len(listing.items) + n) for n, by in enumerate(offsets)]
        batches = sweep(poll(marks, now), "numbers", listing, overlap=OVERLAP)
        for batch in islice(batches, pages_until_killed):
            read.update(int(post.text) for post in batch.posts)
    assert read == set(range(len(listing.items)))


def test_a_listing_without_end_is_reported_as_a_gap():
    listing = Numbers()
    listing.pages = lambda *_: ([(9000 - number, number)] for number in count())
    *pages, last = sweep(poll({}, 9000), "numbers", listing, overlap=OVERLAP)
    assert len(pages) == 1000
    assert "only the newest 1,000 pages" in last.gaps[0]


def test_html_becomes_the_text_that_a_reader_sees():
    html = (
        '<style>p {}</style>One<p><a href="https://a.example/?x=1&amp;y">two</a><br>th<i>ree</i>'
        "<pre>  if a &lt; b:\n    pass</pre><ul><li>x</li><li>y</li></ul>AT&T"
    )
    text = "One\n\ntwo\nthree\n\n  if a < b:\n    pass\n\nx\ny\n\nAT&T"
    assert plain_text(html) == (text, ("https://a.example/?x=1&y",))
