"""Check a rule that an admin wrote: its size, and the slips that the reader would let pass in silence."""

import re

from nlp_modules.english.rules.book import Rule, read_rule
from nlp_modules.english.rules.pattern import Pattern
from nlp_modules.english.rules.template import VARIABLE
from nlp_modules.errors import RuleError
from nlp_modules.language import Consequence, WrittenRule

NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,79}", re.ASCII)
LONGEST_PATTERN = 2000
LONGEST_CONCLUSION = 120
MOST_CONCLUSIONS = 30
MOST_SLOTS = 8
MOST_SENSES = 200
PLAIN_WORD = re.compile(r"\.\.\.|\*|[^\W_][\w'-]*")


def check_rule(written: WrittenRule) -> Rule:
    """Raise a RuleError that names the field."""
    fields = dict(written.fields)
    if not NAME.fullmatch(written.name):
        raise RuleError("Give up to 80 letters, digits, dots and hyphens.", "name")
    _check_size(written)
    _check_pattern(read_rule(written.name, {"when": fields["when"]}).pattern)
    rule = read_rule(written.name, fields)
    for kind, text, _ in rule.conclusions:
        _check_conclusion(kind, text)
    if written.book == "frames" and not rule.conclusions:
        raise RuleError("A verb frame needs at least one conclusion.", "equality")
    return rule


def _check_size(written: WrittenRule) -> None:
    fields, count = dict(written.fields), 0
    if len(fields["when"]) > LONGEST_PATTERN:
        raise RuleError(f"The pattern is longer than {LONGEST_PATTERN:,} characters.", "when")
    if len(fields.get("senses", ())) > MOST_SENSES:
        raise RuleError(f"A rule names at most {MOST_SENSES} senses.", "senses")
    for sense in fields.get("senses", ()):
        if not re.fullmatch(r"[\w.'-]{1,80}\.v\.\d\d", sense):
            raise RuleError(
                f"{sense[:80]!r} is not the name of a verb's sense, such as 'buy.v.01'.", "senses"
            )
    for kind in Consequence:
        count += len(texts := fields.get(kind, ()))
        if count > MOST_CONCLUSIONS:
            raise RuleError(f"A rule has at most {MOST_CONCLUSIONS} conclusions.", kind)
        if any(len(text) > LONGEST_CONCLUSION for text in texts):
            raise RuleError(f"A conclusion is longer than {LONGEST_CONCLUSION} characters.", kind)


def _check_pattern(pattern: Pattern) -> None:
    if len(pattern.slots) > MOST_SLOTS:
        raise RuleError(f"A pattern has at most {MOST_SLOTS} phrases after its verb.", "when")
    if "" in pattern.verbs:
        raise RuleError("A verb is missing beside '|'.", "when")
    if "I" in pattern.names:
        raise RuleError("I is a word; take another letter for the variable.", "when")
    names = [slot.name for slot in (pattern.subject, *pattern.slots) if slot.name]
    if twice := [name for name in names if names.count(name) > 1]:
        raise RuleError(f"The pattern binds {twice[0]} twice.", "when")


def _check_conclusion(kind: Consequence, text: str) -> None:
    for token in text.split():
        looks_like_variable = re.match(r"[@*]?[A-HJ-Z](?![a-zA-Z-])", token)
        if not VARIABLE.fullmatch(token) and (looks_like_variable or not PLAIN_WORD.fullmatch(token)):
            hint = " Write a possessive as X's_way." if "'s" in token else ""
            raise RuleError(f"Cannot read {token!r} in {text!r}: it is no word or variable.{hint}", kind)
    if text.split()[0] in ("*", "..."):
        raise RuleError(f"{text!r} must begin with a subject.", kind)
