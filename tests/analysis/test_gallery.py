"""The gallery of distinct technologies."""

import numpy as np
import pytest

from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import analysis, open_run
from swarmworld_env.evaluation.analysis.showcase import choose_distinct
from tests.analysis.stories import NAME


def at_angles(*degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def test_the_ranking_is_followed_past_near_copies_and_full_clusters():
    vectors, clusters = at_angles(0, 10, 60, 120, 65, 180, 240), [0, 1, 0, 0, 1, 1, 1]
    chosen = choose_distinct(vectors, clusters, size=3, cap=2, limit=0.9)
    assert chosen == pytest.approx({0: 0, 2: 0.5, 5: -0.5})


def test_a_technology_is_described_in_words_and_ranked_by_its_peak(weir):
    found = analysis.gallery(weir.run, 3, max_similarity=1).set_index("artifact")
    first = found.loc[weir.first.subject]
    assert first.description == (
        f"{NAME}. four sheets. holds water. kelp beds. KELP. WASH. const, actuate collect_water, actuate grow"
    )
    states = open_run(weir.path).table("artifact_states")
    assert first.performance == states[states.artifact == weir.first.subject].performance.max() > 0


def test_exact_duplicates_are_skipped_and_a_gallery_that_cannot_be_filled_raises(weir):
    with pytest.raises(
        analysis.TooFewTechnologiesError, match="found 3 distinct technologies of the 4"
    ) as error:
        analysis.gallery(weir.run, 4, max_similarity=1, cluster_cap=4)
    assert error.value.found.performance.is_monotonic_decreasing
    assert len({weir.second.subject, weir.fourth.subject} & set(error.value.found.artifact)) == 1


def test_any_embedding_can_be_passed_and_is_normalised(weir):
    def by_controller(texts):
        return [[1e3, 0] if "actuate" in text else [0, 1e-3] for text in texts]

    found = analysis.gallery(weir.run, 2, embed=by_controller)
    assert (found.artifact[1], found.similarity[1]) == (weir.third.subject, 0)


@pytest.mark.parametrize(
    "options",
    [{"size": 0}, {"cluster_cap": 1.5}, {"max_similarity": 80}, {"embed": lambda _: [[1.0]]}],
    ids=lambda options: next(iter(options)),
)
def test_a_bad_option_is_named(weir, options):
    with pytest.raises(InputError, match=f"^{next(iter(options))}"):
        analysis.gallery(weir.run, **options)
