"""The bundled Prolog programs do more than their opening comments show."""

from transcripts import check_transcript

from cilog import KnowledgeBase


def loaded(name):
    kb = KnowledgeBase()
    kb.load(name)
    return kb


def test_the_grammar_checks_agreement():
    kb = loaded("english")
    for sentence, is_english in {
        "cats sleep": True,
        "cats sleeps": False,
        "every student that feeds a cat sings": True,
        "mice that chases tom sing": False,
    }.items():
        assert bool(kb.ask("meaning(Words, _)", Words=sentence.split())) == is_english


def test_change_is_as_short_as_dynamic_programming_finds():
    kb, fewest = loaded("coin_change"), [0]
    for amount in range(1, 200):
        fewest.append(1 + min(fewest[amount - coin] for coin in (1, 10, 25) if coin <= amount))
    for amount in (199, 0, 30, 43, 80):
        (answer,) = kb.ask("change(Amount, Coins)", Amount=amount)
        assert (sum(answer["Coins"]), len(answer["Coins"])) == (amount, fewest[amount])


def test_the_meta_interpreter_fails_within_its_limit():
    assert not loaded("proof_trees").ask("why(connected(attic, garden))")


def test_the_expert_system_asks_again_only_after_a_wrong_reply():
    check_transcript("""
        cilog: load houseplant.
        CILOG theory houseplant loaded.
        cilog: ask diagnose.
        Are the leaves yellow? Type yes. or no.
        |: perhaps.
        Are the leaves yellow? Type yes. or no.
        |: yes.
        Is the soil wet? Type yes. or no.
        |: no.
        Is the plant drooping? Type yes. or no.
        |: yes.
        ailment(thirst)
          drooping
          no wet_soil
        Answer: diagnose.
    """)
