"""What an admin can change in how Watson deduces. It loads no model, so the web process can check it.

    tuning = Tuning.read({"depth": 2, "modules": {"synonyms": {"weight": 2, "settings": {"within": 10}}}})
    tuning = tuning.changed(blocked_words=[*tuning.blocked_words, "moralist"])
    watson.study(text, tuning=tuning, experience=Experience(retired_senses=frozenset({"dog.n.03"})))

`tuning.plain()` is fit for JSON or TOML, and `Tuning.read` takes it back. For a form, `registry()` has the
modules and `settings_of(module)` their settings. `generation.glossary` describes rules and senses.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self
from unicodedata import normalize

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from generation import glossary
from generation.experience import Experience
from generation.origins import SENSE, Origin, origin, tidy_name
from generation.resources import Resources
from nlp_modules.english.rules.own import check_rule
from nlp_modules.english.rules.template import read_template
from nlp_modules.errors import DeerstalkerError, RuleError
from nlp_modules.language import BOOKS, Consequence, OwnRules, WrittenRule
from nlp_modules.module import LEVELS, Module, broken_modules, registry
from nlp_modules.settings import Setting, plain, settings_of

__all__ = [
    "Experience",
    "Mix",
    "ModuleTuning",
    "Origin",
    "OwnRule",
    "Setting",
    "Tuning",
    "TuningError",
    "origin",
    "registry",
    "settings_of",
]

MOST_BLOCKED = 5000
MOST_OWN_RULES = 500
LONGEST_NAME = 400
LONGEST_SETTING = 2000
BLOCKED_WORD = re.compile(r"\w+(?:[ '-]\w+){0,4}")


class TuningError(DeerstalkerError):
    """A value is refused. `field` is its path, such as "modules.synonyms.settings.within"."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(field, cause)
        self.field, self.cause = field, cause

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.field else self.cause

    @classmethod
    def of(cls, error: ValidationError, *path: str) -> Self:
        first = error.errors()[0]
        field = ".".join(map(str, (*path, *first["loc"])))
        raised = first.get("ctx", {}).get("error")
        if isinstance(raised, RuleError) and raised.field:
            field = f"{field}.{raised.field}".lstrip(".")
        if first["type"] == "extra_forbidden":
            return cls(field, "There is no such field.")
        return cls(field, str(raised) if raised else f"{first['msg']}.")


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ModuleTuning(_Value):
    on: bool = True
    level: int | None = Field(default=None, ge=LEVELS[0], le=LEVELS[-1])
    """None leaves the module's own."""
    weight: float = Field(default=1.0, ge=0.1, le=10)
    """How much its hypotheses are preferred in selection. It does not make a poor one good enough."""
    settings: dict[str, Any] = {}


class Mix(_Value):
    """The share of each label that selection aims at. A label with none is never offered."""

    entailment: float = Field(default=0.525, ge=0, le=1)
    contradiction: float = Field(default=0.225, ge=0, le=1)
    neutral: float = Field(default=0.25, ge=0, le=1)

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        total = self.entailment + self.contradiction + self.neutral
        if abs(total - 1) > 0.011:  # three times 0.33 will do
            raise ValueError(f"The shares must add up to 1, not {total:g}.")
        return self


class OwnRule(_Value):
    """A rule in the notation of docs/rules.md. With a built-in rule's name, it takes that one's place."""

    module: Literal["verb_frames", "multiword"]
    name: str
    when: str
    equality: tuple[str, ...] = ()
    paraphrase: tuple[str, ...] = ()
    effect: tuple[str, ...] = ()
    precondition: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    guess: tuple[str, ...] = ()
    senses: tuple[str, ...] = ()
    confidence: float = Field(default=0.95, gt=0, le=1)
    example: str = Field(default="", max_length=300)

    @model_validator(mode="after")
    def _is_readable(self) -> Self:
        check_rule(self.written())
        return self

    def written(self) -> WrittenRule:
        fields = (pair for pair in self if pair[0] not in ("module", "name", "example"))
        return WrittenRule(BOOKS[self.module], self.name, tuple(fields))


def _word(text: str) -> str:
    word = tidy_name(normalize("NFC", text).lower().replace("’", "'"))
    if not BLOCKED_WORD.fullmatch(word):
        raise ValueError(f"{text!r} is not a word, or a phrase of up to five.")
    return word


def _sense(text: str) -> str:
    if not SENSE.fullmatch(name := text.strip().lower()):
        raise ValueError(f"{text!r} is not the name of a WordNet sense, such as 'dog.n.03'.")
    return name


def _rule(text: str) -> str:
    if not re.fullmatch(r"[^/ ]+/.+", name := tidy_name(text)) or not name.isprintable():
        raise ValueError(f"{text!r} is not a module and its rule, such as 'verb_frames/trade.buy-thing'.")
    return name


Name = Annotated[str, Field(max_length=LONGEST_NAME)]


class Tuning(_Value):
    """The constructor checks types, bounds and notation; `read` and `changed` also check the names."""

    modules: dict[str, ModuleTuning] = {}
    depth: int = Field(default=3, ge=1, le=4)
    """The most steps in a chain."""
    mix: Mix = Mix()
    blocked_words: tuple[Annotated[Name, AfterValidator(_word)], ...] = Field(
        default=(), max_length=MOST_BLOCKED
    )
    """No hypothesis has one, or an inflection of one."""
    blocked_senses: tuple[Annotated[Name, AfterValidator(_sense)], ...] = Field(
        default=(), max_length=MOST_BLOCKED
    )
    blocked_rules: tuple[Annotated[Name, AfterValidator(_rule)], ...] = Field(
        default=(), max_length=MOST_BLOCKED
    )
    """Each is the `rule` or the `group` of an `Origin`."""
    own_rules: tuple[OwnRule, ...] = Field(default=(), max_length=MOST_OWN_RULES)

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise TuningError.of(error) from None

    @field_validator("blocked_words", "blocked_senses", "blocked_rules")
    @classmethod
    def _in_order(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(set(names)))

    @field_validator("own_rules")
    @classmethod
    def _one_of_each(cls, rules: tuple[OwnRule, ...]) -> tuple[OwnRule, ...]:
        found: dict[tuple[str, str], OwnRule] = {}
        for rule in rules:
            if found.setdefault((rule.module, rule.name), rule) != rule:
                raise ValueError(f"Two rules of {rule.module} are named {rule.name!r}.")
        return tuple(found[key] for key in sorted(found))

    @classmethod
    def read(cls, data: Mapping[str, Any], resources: Resources | None = None) -> Tuning:
        """Check what an admin gave, or raise a TuningError. Senses are looked up in the resources.

        Load a stored version with `Tuning(**data)` instead: that outlives the removal of a plug-in.
        """
        tuning = cls(**data)
        modules = {name: _checked(name, own) for name, own in sorted(tuning.modules.items())}
        kept = {name: own for name, own in modules.items() if own != ModuleTuning()}
        tuning = tuning.model_copy(update={"modules": kept})
        if not any(tuning.of(name).on for name in registry()):
            raise TuningError("modules", "At least one module must be on.")
        _check_names(tuning, resources or Resources.at())
        return tuning

    def changed(self, **fields: Any) -> Tuning:
        return self.read(self.plain() | fields)

    def with_rule(self, rule: OwnRule | Mapping[str, Any]) -> Tuning:
        """With one more own rule, in place of any of its name."""
        try:
            new = OwnRule.model_validate(rule)
        except ValidationError as error:
            raise TuningError.of(error) from None
        others = (own for own in self.own_rules if (own.module, own.name) != (new.module, new.name))
        return Tuning(**dict(self) | {"own_rules": (*others, new)})

    def plain(self) -> dict[str, Any]:
        """The depth, the mix, and whatever else differs from the defaults."""
        changes = self.model_dump(mode="json", exclude_defaults=True)
        return changes | {"depth": self.depth, "mix": self.mix.model_dump()}

    def of(self, module: str) -> ModuleTuning:
        return self.modules.get(module, UNTUNED)

    def level_of(self, module: str) -> int:
        """The rank from which players meet the module."""
        return self.of(module).level or registry().get(module, Module).level

    def written_rules(self) -> OwnRules:
        return frozenset(rule.written() for rule in self.own_rules)


UNTUNED = ModuleTuning()


def require_base_forms(rule: OwnRule, path: str = "", resources: Resources | None = None) -> None:
    """Watson inflects a rule's verbs himself: "X opened Y" would fit nothing, and "X touches Y" misspell."""
    written = {"when": glossary.verbs(rule.when)}
    written |= {kind: tuple(read_template(text).verb for text in getattr(rule, kind)) for kind in Consequence}
    for field, verbs in written.items():
        for verb in verbs:
            if base := glossary.base_form(verb, resources):
                raise TuningError(path + field, f"Use the base form: “{base}”, not “{verb}”.")


def typed_settings(module: type[Module], values: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments for a module's constructor."""
    known = settings_of(module)
    typed: dict[str, Any] = {}
    for name, value in values.items():
        path = f"modules.{module.name}.settings.{name}"
        if (own := known.get(name)) is None:
            raise TuningError(path, f"There is no such setting; there are: {', '.join(known) or 'none'}.")
        if len(str(value)) > LONGEST_SETTING:
            raise TuningError(path, f"It is longer than {LONGEST_SETTING:,} characters.")
        if own.kind == "choice":  # a form gives even a number as text
            value = next((choice for choice in own.choices if str(choice) == value), value)
        bounds = Field(ge=own.least, le=own.most, allow_inf_nan=False if own.kind == "float" else None)
        bounded: Any = Annotated[own.annotation, bounds]
        try:
            typed[name] = TypeAdapter(bounded).validate_python(value)
        except ValidationError as error:
            raise TuningError.of(error, path) from None
    return typed


def _checked(name: str, own: ModuleTuning) -> ModuleTuning:
    """With its settings in their types, and without what only repeats a default."""
    module = registry().get(name)
    if module is None:
        if name in broken_modules():
            return own  # so that it can be switched off, and keeps its settings until it is mended
        raise TuningError(f"modules.{name}", _no_module(name))
    values = {key: plain(value) for key, value in sorted(typed_settings(module, own.settings).items())}
    settings = {key: value for key, value in values.items() if value != settings_of(module)[key].default}
    return own.model_copy(
        update={"settings": settings, "level": None if own.level == module.level else own.level}
    )


def _check_names(tuning: Tuning, resources: Resources) -> None:
    own = {(rule.module, rule.name) for rule in tuning.own_rules}
    for name in tuning.blocked_rules:
        module, entry = glossary.split(name)
        if module not in registry() and module not in broken_modules():
            raise TuningError("blocked_rules", _no_module(module))
        if module in BOOKS and (module, entry) not in own and not glossary.built_in_rule(module, entry):
            raise TuningError("blocked_rules", f"{module} has no rule {entry!r}.")
    named = {"blocked_senses": tuning.blocked_senses}
    named |= {f"own_rules.{place}.senses": rule.senses for place, rule in enumerate(tuning.own_rules)}
    for field, senses in named.items():
        if unknown := glossary.unknown_senses(senses, resources):
            raise TuningError(field, f"WordNet has no sense {unknown[0]!r}.")


def _no_module(name: str) -> str:
    return f"There is no module {name!r}; there are: {', '.join(registry())}."
