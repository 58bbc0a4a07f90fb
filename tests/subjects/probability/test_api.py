"""Probabilities from Python, and the bundled programs against sums done by hand."""

import pytest

from cilog import CilogWarning, Compound, KnowledgeBase, LimitError, ProgramError


def knowledge_base(clauses, **settings):
    kb = KnowledgeBase(**settings)
    kb.tell(clauses)
    return kb


def test_observations_are_recorded_and_taken_back():
    kb = knowledge_base("prob die(1):1, die(2):3. prob a:0.5.")
    for refused in ("die(N)", "die(7)", "a & ~a"):
        with pytest.raises(ProgramError, match="Nothing was recorded"):
            kb.observe(refused)
    assert kb.observe("die(N) & N > M", M=1)["N"] == 2
    kb.unobserve()
    kb.observe("die(N)", N=1)
    kb.observe("a")
    assert kb.observations == (Compound("die", 1), "a")
    assert [(one["N"], one.probability) for one in kb.predict("die(N)")] == [(1, 1), (2, 0)]
    kb.unobserve(all=True)
    assert kb.observations == ()


def test_an_interval_does_not_pass_for_a_probability():
    clauses = "prob h(T):0.5. at(T, T) <- h(T). at(T, N) <- ~h(T) & U is T+1 & at(U, N)."
    *found, rest = knowledge_base(clauses, bound=4).predict("at(1, N)")
    assert all(one.low <= 0.5 ** one["N"] <= one.high for one in found)
    assert rest.is_remainder
    assert rest.high >= 0.5 ** (len(found) + 1)
    with pytest.raises(LimitError, match="depth-bound 4"):
        _ = rest.probability


def test_the_asker_is_consulted():
    kb = knowledge_base("askable cold. prob wet:0.3. ice <- cold & wet.", asker=lambda goal: True)
    assert [one.probability for one in kb.predict("ice")] == [0.3]


def test_the_belief_network_agrees_with_its_tables():
    kb = KnowledgeBase()
    kb.load("sprinkler")
    dry = 0.4 * (1 - 0.7 * 0.9) * (1 - 0.1 * 0.8) + 0.6 * (1 - 0.1 * 0.9) * (1 - 0.5 * 0.8)
    assert kb.observe("wet_grass").probability == pytest.approx(1 - dry)


def test_twenty_days_of_filtering_agree_with_the_forward_algorithm():
    sound, worn = 0.9, 0.1
    for noise in "qqqnqqnnnqqqqqnqnnnn":
        sound, worn = 0.8 * sound + 0.3 * worn, 0.2 * sound + 0.7 * worn
        sound, worn = (0.9 * sound, 0.25 * worn) if noise == "q" else (0.1 * sound, 0.75 * worn)
    kb = KnowledgeBase()
    kb.load("hidden_markov")
    assert kb.observe("twenty_days").probability == pytest.approx(sound + worn)
    assert kb.predict("state(20, worn)")[0].probability == pytest.approx(worn / (sound + worn))


def test_nogoods_restrict_answers_and_warn_when_out_of_date():
    kb = knowledge_base("assumable a, b. p <- a. p <- b. false <- a.")
    kb.create_nogoods()
    assert [answer.assuming for answer in kb.ask("p")] == [("b",)]
    kb.tell("false <- b.")
    with pytest.warns(CilogWarning, match="out of date"):
        next(kb.ask("p"))
