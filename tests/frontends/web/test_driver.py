import json

import pytest

from cilog.frontends.web.driver import MAX_CHARACTERS, Driver


def started():
    events = []
    return Driver(lambda event: events.append(json.loads(event)), clock=lambda: 1.0), events


def of_type(events, name):
    return [event for event in events if event["type"] == name]


def reply(driver, events, line):
    events.clear()
    driver.send(line)
    assert events[-1]["type"] == "prompt"
    return "".join(text for event in of_type(events, "text") for _, text in event["pieces"])


@pytest.mark.parametrize(
    ("lines", "probe"),
    [
        (["tell p(1). ask p(X). tell p(2).", "tell q <-", "p(1).", "clear p(1)."], "listing."),
        (["load psearch.", "ask psearch([[a]],X).", "how.", "load dfs."], "listing."),
        (["% why", "/* not */ bound 7.", "strategy breadth_first."], "bound. strategy."),
        (["play tictactoe, x.", "5."], "listing."),
        (["prob c(1):0.2, c(2):0.3, c(3):0.5.", "observe c(X).", "more.", "ok."], "observations."),
        (["prob c(1):0.2, c(2):0.8.", "observe c(X).", "help.", "more."], "observations."),
        (["load sprinkler.", "observe rain.", "observe cloudy.", "unobserve."], "observations."),
        (["askable a.", "prob b:0.5.", "observe a & b.", "yes.", "ok."], "observations."),
    ],
)
def test_replaying_the_record_restores_the_knowledge_base(lines, probe):
    first, events = started()
    for line in lines:
        first.send(line)
    first.leave()
    second, later = started()
    for event in of_type(events, "record"):
        second.replay(event["statement"])
    assert later == []
    second.leave()
    assert reply(second, later, probe) == reply(first, events, probe) != reply(*started(), probe)


def test_queries_are_not_recorded():
    driver, events = started()
    reply(driver, events, "ask member(X, [1, 2]). more. ok. listing.")
    assert not of_type(events, "record")


def test_a_flood_is_batched_and_cut_but_keeps_its_end():
    driver, events = started()
    driver.send(f"tell flood <- between(1, 5000, N) & write({'x' * 99}) & nl & N = 5000.")
    text = reply(driver, events, "ask flood.")
    assert len(events) < 50 and len(text) < MAX_CHARACTERS * 1.1
    assert of_type(events, "text")[-1]["cut"] and text.endswith("Answer: flood.\n")


def test_quit_starts_again():
    driver, events = started()
    reply(driver, events, "tell p. quit.")
    assert of_type(events, "forget")
    assert reply(driver, events, "tell q. listing.") == "q.\n"
