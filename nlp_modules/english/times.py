"""Read English dates, clock times and lengths of time as numbers, and write them back."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

from nlp_modules.english.data import split, table
from nlp_modules.story import Kind, Phrase, Role, Word
from nlp_modules.world.when import DAY, When

Fields = dict[str, Any]
Reader = Callable[[re.Match[str], Fields], Fields | None]

GLUE = re.compile(r"\b(?:on|in|at|during|over|the|of|a|one)\b|[,\s]")
# The range of "a few days", "several days" and plain "days", in their unit.
VAGUE = {"a few": (2, 5), "several": (3, 9), None: (2, 10)}
# A part of the day is sampled this often, in minutes.
SAMPLE = 15


@lru_cache(4096)
def read_time(text: str) -> When | None:
    """None unless every word is understood: "by March" and "in March's car" are no dates."""
    text = text.lower().replace("’", "'")
    if text.startswith("the "):
        return None  # "the Friday before"
    fields: Fields = {}
    for pattern, reader in _readers():
        if match := pattern.search(text):
            if (found := reader(match, fields)) is None:
                return None
            fields |= found
            text = f"{text[: match.start()]} {text[match.end() :]}"
    return When(**fields) if fields and not GLUE.sub("", text) else None


def say_time(form: str, values: Mapping[str, Any]) -> Phrase:
    names, forms = _names(), table("time")["forms"]
    said = {
        key: names[key][value] if key in names else value
        for key, value in values.items()
        if value is not None
    }
    if "count" in said:
        said["count"] = _numerals().get(said["count"], said["count"])
    text = forms[form].format(**said)
    return Phrase(Role.ADVERBIAL, Kind.VERBATIM, Word.new(text), types=frozenset({"time"}))


@cache
def _names() -> dict[str, list[str]]:
    return {key: split(names) for key, names in table("time")["names"].items()}


@cache
def _numbers() -> dict[str, int]:
    numerals = table("numerals")
    return {word: value for value, word in enumerate(numerals["words"].split())} | dict(numerals["round"])


@cache
def _numerals() -> dict[int, str]:
    return {value: word for word, value in _numbers().items() if value < 100}


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else sum(_numbers().get(word, 1) for word in re.split("[- ]", text))


def _place(kind: str, name: str) -> int:
    """By the first three letters, so that "Sept" is September."""
    return [known[:3].lower() for known in _names()[kind]].index(name[:3])


@cache
def _readers() -> list[tuple[re.Pattern[str], Reader]]:
    """In order: each takes its words out of the text, so that "3 pm" is gone before days are looked for."""
    time = table("time")
    word = "|".join(word for word, value in _numbers().items() if 0 < value < 100)
    number = rf"(?:\d{{1,4}}|(?:{word})(?:[- ](?:{word}))?)"
    units, parts, feasts = ("|".join(time[key]) for key in ("units", "parts", "feasts"))
    month = "|".join(f"{name[:3]}(?:{name[3:]}|\\.)?" for name in _names()["month"][1:]).lower() + r"|sept\.?"
    weekday, season = ("|".join(_names()[key]).lower() for key in ("weekday", "season"))
    amount = rf"half an?|a few|several|a couple of|an?|{number}"
    past = "half past |(?:a )?quarter past "
    length = rf"(?:about )?(?P<amount>{amount})? ?(?P<unit>{units})(?P<s>s)?"
    day = rf"(?P<day>\d\d?(?:st|nd|rd|th)?|{'|'.join(_names()['century'][1:])})"
    sources: list[tuple[str, Reader]] = [
        (rf"^(?:for {length})$", _length),
        (rf"^{length} ago$", _ago),
        (r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)", _in_figures),
        (r"(?P<day>\d\d?)[/.](?P<month>\d\d?)[/.](?P<year>\d{4})", _in_figures),
        (rf"(?P<part>{parts})", _part),
        (
            rf"at (?:about |around |exactly )?(?P<past>{past})?(?P<hour>\d\d?|{word})"
            r"(?:[:.](?P<minute>[0-5]\d))?(?: o'?clock)? ?(?:(?P<half>[ap])\.?m\.?)?",
            _clock,
        ),
        (r"yesterday|today|tomorrow", lambda m, _: {"unit": DAY, "shift": time["days"][m[0]]}),
        (r"(?P<which>last|next|this) (?P<unit>week|month|year)", _shifted),
        (
            rf"(?P<feast>{feasts})",
            lambda m, _: dict(zip(("month", "day"), time["feasts"][m[0]], strict=False)),
        ),
        (r"(?:1[0-9]|20)[1-9]0'?s", lambda m, _: {"decade": int(m[0][:4])}),
        (r"(?:1[0-9]|20)\d\d", lambda m, _: {"year": int(m[0])}),
        (rf"{day} (?:of )?(?P<month>{month})", _date),
        (rf"(?P<month>{month})(?: (?:the )?{day})?", _date),
        (weekday, lambda m, _: {"weekdays": (_place("weekday", m[0]),)}),
        (r"weekend", lambda *_: {"weekdays": (5, 6)}),
        (rf"{season}|fall", lambda m, _: {"season": _place("season", m[0].replace("fall", "autumn"))}),
        (r"last|this", _nearest),
    ]
    return [(re.compile(rf"(?<![\w'-])(?:{source})(?![\w':-])"), reader) for source, reader in sources]


def _range(match: re.Match[str]) -> tuple[float, float] | None:
    amount, unit = match["amount"], table("time")["units"][match["unit"]]
    if amount in VAGUE:
        return (VAGUE[amount][0] * unit, VAGUE[amount][1] * unit) if match["s"] else None
    count = 0.5 if amount.startswith("half") else 2 if "couple" in amount else _number(amount)
    return (count * unit, count * unit) if count else None


def _length(match: re.Match[str], _: Fields) -> Fields | None:
    # "For a minute" and "for a second" only mean a short while.
    loose = match["amount"] == "a" and match["unit"] in ("second", "minute")
    return None if loose or not (length := _range(match)) else {"length": length}


def _ago(match: re.Match[str], _: Fields) -> Fields | None:
    ago = _range(match)
    return {"ago": ago, "unit": table("time")["units"][match["unit"]]} if ago else None


def _part(match: re.Match[str], _: Fields) -> Fields:
    first, last = (round(hour * 60) for hour in table("time")["parts"][match["part"]])
    minutes = tuple(minute % DAY for minute in range(first, last + 1, SAMPLE))
    return {"minutes": minutes} | ({"unit": DAY} if match["part"] == "tonight" else {})


def _clock(match: re.Match[str], fields: Fields) -> Fields | None:
    hour = _number(match["hour"])
    minute = int(match["minute"] or 0) or (
        30 if "half" in (match["past"] or "") else 15 * bool(match["past"])
    )
    if hour > (23 if match["minute"] and not match["half"] else 12):
        return None
    early, late = hour % 12 * 60 + minute, (hour % 12 + 12) * 60 + minute
    if match["half"]:
        return {"minutes": (late if match["half"] == "p" else early,), "hour": hour}
    if hour > 12 or match["hour"].startswith("0"):
        return {"minutes": (hour * 60 + minute,)}
    if part := fields.get("minutes"):
        if part[0] < DAY / 2:
            return {"minutes": (early,), "hour": hour}  # "two in the morning"
        # Of the two times that the clock's face may show, the one nearer to that part of the day.
        middle = part[len(part) // 2]
        nearer = min(early, late, key=lambda time: min((time - middle) % DAY, (middle - time) % DAY))
        return {"minutes": (nearer,), "hour": hour}
    return {"hour": hour}


def _shifted(match: re.Match[str], fields: Fields) -> Fields | None:
    if re.search(r"\bthe\b", match.string):
        return None  # "in the last year"
    shift = {"last": -1, "this": 0, "next": 1}[match["which"]]
    return {"unit": table("time")["units"][match["unit"]], "shift": shift}


def _date(match: re.Match[str], fields: Fields) -> Fields | None:
    written = match["day"] or "0"
    day = int(written.rstrip("stndrh")) if written[0].isdecimal() else _names()["century"].index(written)
    if day > 31 or "month" in fields:
        return None
    return {"month": _place("month", match["month"]), "day": day}


def _in_figures(match: re.Match[str], _: Fields) -> Fields | None:
    year, month, day = (int(match[key]) for key in ("year", "month", "day"))
    if "-" not in match[0]:
        if month != day and max(month, day) <= 12:
            month = day = 0  # 03/04 is in March to some and in April to others
        month, day = sorted((month, day))
    valid = 1000 <= year < 2100 and month <= 12 and day <= 31 and bool(month) == bool(day)
    return {"year": year, "month": month, "day": day} if valid else None


def _nearest(match: re.Match[str], fields: Fields) -> Fields | None:
    """ "Last night", "this morning", "last Friday"; but not "on the last night"."""
    if not fields or re.search(r"\bthe\s+(last|this)", match.string):
        return None
    of_day = fields.keys() <= {"minutes", "hour"}
    return {"shift": -(match[0] == "last")} | ({"unit": DAY} if of_day else {})
