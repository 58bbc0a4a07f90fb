"""Adds a submission to the knowledge base of the checks.

The submission is read by itself, and the checks get only those clauses that it may add. Its
settings, queries and `provides` act on a knowledge base that is then thrown away.
"""

from collections.abc import Iterable
from typing import NamedTuple

from cilog.engine.builtin import CONTROLS
from cilog.engine.database import DYNAMIC, Database, Entry, entry_key
from cilog.frontends.grading.checks import Checks
from cilog.frontends.grading.forbidding import forbid
from cilog.frontends.grading.intake import Submission
from cilog.frontends.grading.loading import loaded
from cilog.frontends.grading.questions import CHANCES, PredictionQuestion
from cilog.library.unit_tests import units_of
from cilog.session.locate import is_bundled
from cilog.session.messages import format_key
from cilog.session.renaming import renamed_entry
from cilog.syntax.statements import goals_in
from cilog.terms.clause import Clause, Declaration, Language
from cilog.terms.model import Key, is_callable, key_of, make_compound, new_var
from cilog.terms.walk import subterms

HARMLESS_DECLARATIONS = ("deterministic", "table", DYNAMIC)  # they make nothing true
SET_AS_EXERCISES = ("Lists", "Pairs", "Ordered sets")  # topics of the library

# What the library held when the checks format was fixed. A checks file may ask for any
# other predicate with no `exercise` line, and the library's growth must not change its marks.
_FIRST_LIBRARY = r"""
    #=/2 &/2 ->/2 ;/2 </2 =../2 =/2 =:=/2 =</2 ==/2 =\=/2 >/2 >=/2 @</2 @=</2 @>/2 @>=/2 \=/2
    \==/2 ^/2 append/3 arc_cost/3 arg/3 atom/1 atom_chars/2 atom_codes/2 atom_concat/3
    atom_length/2 atom_number/2 atom_string/2 atomic/1 atomic_list_concat/2 atomic_list_concat/3
    bagof/3 best_move/5 between/3 callable/1 char_code/2 compare/3 compound/1 copy_term/2
    csp_conflict/1 different/2 endgame_count/4 endgame_value/3 estimate/2 exclude/3 fail/0 false/0
    findall/3 float/1 foldl/4 foldl/5 forall/2 functor/3 game_value/4 ground/1 heuristic_fault/3
    include/3 integer/1 is/2 is_list/1 keysort/2 last/2 length/2 maplist/2 maplist/3 maplist/4
    maplist/5 max_list/2 member/2 memberchk/2 min_list/2 minimal_conflict/1 minimal_diagnosis/1
    minimal_explanation/2 msort/2 neighbors/2 nl/0 nonvar/1 nth0/3 nth1/3 number/1 number_chars/2
    number_codes/2 numlist/3 once/1 opening_book/5 permutation/2 propagate/3 random/1
    random_between/3 random_member/2 random_permutation/2 reverse/2 search/3 search/4 select/3
    setof/3 solve_csp/2 sort/2 sort/4 string/1 sub_atom/5 sum_list/2 true/0 var/1 write/1
    writeln/1 ~/1
"""
_FIRST_INDICATORS = frozenset(_FIRST_LIBRARY.split())


class Added(NamedTuple):
    notes: list[str]  # on what was left out or set apart
    clauses: list[Clause]  # the student's own, as they now stand


def add_submission(submission: Submission, checks: Checks, runs_directives: bool = True) -> Added:
    """Add a submission to the checks' knowledge base."""
    workspace, database = checks.workspace, checks.workspace.database
    scratch, notes = loaded(submission, checks, runs_directives)
    _adopt_settings(scratch, database)
    exercises = [*checks.exercises, *_implied_exercises(checks)]
    workspace.remove([one for key in exercises for one in workspace.definition(key)])
    reserved = _reserved(checks, scratch.predicates.keys() - {*exercises, *checks.forbidden})
    forbid(checks.forbidden, database, checks.file.path)

    given = [one for one in scratch.entries if not _is_forbidden(one, checks)]
    clashing = [one for one in given if _clashes(one, database, checks)]
    unproved = [one for one in given if _proves_freely(one)]
    chances = [one for one in unproved if _counts(one, checks) and one not in clashing]
    database.settings[CHANCES] = chances
    left_out = {*unproved, *clashing}
    kept = [entry for entry in given if entry not in left_out]
    redefining = [entry for entry in kept if entry_key(entry) in reserved]
    if names := {key: f"your {key[0]}" for key in map(entry_key, redefining)}:
        # It is the submission that is renamed, so a call that this overlooks misleads no check.
        kept = [renamed_entry(entry, names) for entry in kept]
    database.add(kept)

    defined = {*database.predicates, *map(entry_key, chances)}
    missing = [key for key in exercises if key not in defined]
    database.add([_blank(key) for key in missing if database.meaning(key) is not None])
    redefined = [key for key in _keys(redefining) if key not in _helpers(database)]
    unmarked = [key for key in redefined if key in _asked(checks)]
    ignored = _keys(one for one in unproved if one not in chances)
    notes += [
        *_note("Left out, as nothing may be asked or assumed: declarations of", ignored),
        *_note("Left out, as the checks have their own:", _keys(clashing)),
        *_note("The checks use the library's version, not this submission's, of", redefined),
        *_note("To mark the submission's version instead, the checks need: exercise", unmarked),
        *_note("This submission does not define", missing),
    ]
    written = (one for one in kept if isinstance(one, Clause) and one.source)
    own = [one for one in written if one.key not in _helpers(scratch)]
    return Added(notes, [one for one in own if not is_bundled(one.origin.file)])


def _adopt_settings(scratch: Database, database: Database) -> None:
    """Take what a Prolog program needs in order to run: libraries, operators, flags and globals."""
    for name in scratch.imported:
        database.import_library(name)
    if "operators" in scratch.settings:
        database.operators = scratch.operators
    database.settings["flags"] = {**scratch.flags, **database.flags}
    variables = {key: value for key, value in scratch.settings.items() if type(key) is tuple}
    database.settings = variables | database.settings


def names_wanted(checks: Checks) -> set[str]:
    """Return the names that the checks call and leave to a submission."""
    goals = (goal for check in checks.checks for goal, _ in goals_in(check.question.goals[0]))
    called = {key_of(goal) for goal in goals if is_callable(goal)}
    own = checks.workspace.database.predicates
    return {key[0] for key in (called - own.keys()).union(checks.exercises)}


def _asked(checks: Checks) -> list[Key]:
    queries = (check.question.goals[0] for check in checks.checks)
    return [*dict.fromkeys(key_of(query) for query in queries if is_callable(query))]


def _is_public(key: Key, database: Database) -> bool:
    return database.library.is_public(key, Language.CILOG, frozenset())


def _is_original(key: Key, database: Database) -> bool:
    is_first = f"{key[0]}/{key[1]}" in _FIRST_INDICATORS or key[0] == "all_different"
    return is_first or key in CONTROLS or database.library.is_system(key)


def _implied_exercises(checks: Checks) -> list[Key]:
    """Return the list predicates that are asked for, and that the first library lacked."""
    database = checks.workspace.database
    if checks.is_plunit:
        return []
    settled = {*database.predicates, *checks.exercises, *checks.trusted}
    newer = (key for key in _asked(checks) if not (key in settled or _is_original(key, database)))
    return [key for key in newer if checks.workspace.library.topic_of(key) in SET_AS_EXERCISES]


def _helpers(database: Database) -> set[Key]:
    return {key for unit in units_of(database).values() for key in unit.helpers}


def _reserved(checks: Checks, keys: set[Key]) -> set[Key]:
    """Return those of a submission's predicates in whose place the checks have the library's.

    They are the ones that the checks name anywhere, as `call` can run any term. In plunit, as in
    SWI-Prolog, they are ISO's predicates and the helpers that are local to a unit.
    """
    database = checks.workspace.database
    if checks.is_plunit:
        system = {key for key in keys if key in CONTROLS or database.library.is_system(key)}
        return system | (keys & {*_helpers(database), *checks.trusted})
    terms = [goal for check in checks.checks for goal in check.question.goals]
    terms += [entry.as_term() for entry in database.entries if isinstance(entry, Clause)]
    parts = (part[0] if type(part) is tuple else part for term in terms for part in subterms(term))
    names = {part for part in parts if type(part) is str}
    named = {key for key in keys if key[0] in names and _is_public(key, database)}
    named = {key for key in named if _is_original(key, database)} | (keys & {*checks.trusted})
    # The library's neighbors/2 stands for the checks' move/2, and without that for nothing.
    derived = database.library.derived
    made = {key for key, source in derived.items() if source in database.predicates}
    return (named - derived.keys()) | (made & keys)


def _is_forbidden(entry: Entry, checks: Checks) -> bool:
    return entry_key(entry) in checks.forbidden and is_bundled(entry.origin.file)


def _clashes(entry: Entry, database: Database, checks: Checks) -> bool:
    """Say whether the checks define an entry's predicate. `dynamic` alone defines nothing."""
    theirs = database.predicates.get(key := entry_key(entry))
    if not theirs or (isinstance(entry, Declaration) and entry.kind == DYNAMIC):
        return False
    if checks.is_plunit and key in _helpers(database):
        return False
    return bool(theirs.clauses) or any(one.kind != DYNAMIC for one in theirs.declarations)


def _proves_freely(entry: Entry) -> bool:
    return isinstance(entry, Declaration) and entry.kind not in HARMLESS_DECLARATIONS


def _counts(entry: Entry, checks: Checks) -> bool:
    """Say whether a declaration counts in the checks that predict."""
    is_chance = isinstance(entry, Declaration) and entry.kind == "prob"
    return is_chance and any(isinstance(one.question, PredictionQuestion) for one in checks.checks)


def _blank(key: Key) -> Declaration:
    """Return an entry that gives a predicate no clauses, so the library cannot do the exercise."""
    return Declaration("deterministic", make_compound(key[0], [new_var() for _ in range(key[1])]))


def _keys(entries: Iterable[Entry]) -> list[Key]:
    return [*dict.fromkeys(entry_key(one) for one in entries if not is_bundled(one.origin.file))]


def _note(words: str, keys: list[Key]) -> list[str]:
    return [f"{words} {', '.join(map(format_key, keys))}."] if keys else []
