"""The one realiser: a clause in, a sentence out, with inflection, agreement, pronoun case and do-support."""

import re

from nlp_modules.english.data import words
from nlp_modules.lexicon import Lexicon
from nlp_modules.story import Clause, Kind, Phrase, Role, Tense, Word

# Subject, object and possessive forms, under each of them.
CASES = {
    form.lower(): forms
    for forms in map(
        str.split,
        ("I me my", "we us our", "you you your", "he him his", "she her her", "it it its", "they them their"),
    )
    for form in forms
}
SUBJECT, OBJECT, POSSESSIVE = range(3)
VOWEL_SOUND = re.compile(
    r"(?!uni[^mn]|us[aeu]|ut[ei]|ur[ia]|uk|eu|ewe|on[c]?e\b)[aeiou]|hour|hon(?:est|ou?r)|heir|8|1[18]\b", re.I
)
LETTER_WITH_VOWEL = re.compile(r"[AEFHILMNORSX]")
# Stands for "a" or "an" until the next word is known.
ARTICLE = "\0"


class Realiser:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def realise(self, clause: Clause) -> str:
        text = _join(self._clause(clause, set()))
        return text[:1].upper() + text[1:] + ("" if text.endswith(".") else ".")

    def subordinate(self, clause: Clause, seen: set[int], *, gerund: bool = False) -> str:
        """A clause for use inside another, which has already named the entities in `seen`."""
        if not gerund:
            return _join(self._clause(clause, seen))
        rest = tuple(phrase for phrase in clause.phrases if phrase.role is not Role.SUBJECT)
        return _join(self._clause(clause._replace(phrases=rest, progressive=True), seen)[1:])

    def _clause(self, clause: Clause, seen: set[int]) -> list[str]:
        subject = clause.subject
        said: list[str] = []
        for phrase in clause.phrases:
            if phrase.fronted:
                said += self._phrase(phrase, OBJECT, seen)
        if said:
            said.append(",")
        if subject:
            said += self._phrase(subject, SUBJECT, seen)
        adverbs = [word for p in clause.phrases if p.preverbal for word in self._phrase(p, OBJECT, seen)]
        said += self._verb_group(clause, adverbs)
        rest = [p for p in clause.phrases if not (p.fronted or p.preverbal or p is subject)]
        roles = [phrase.role for phrase in rest[:2]]
        if roles == [Role.PARTICLE, Role.OBJECT] and rest[1].head.lemma in words("personal_pronouns"):
            rest[:2] = rest[1], rest[0]  # picked it up
        for phrase in rest:
            said += self._phrase(phrase, OBJECT, seen)
        return said

    def say(self, phrase: Phrase) -> str:
        return _join(self._phrase(phrase, SUBJECT if phrase.role is Role.SUBJECT else OBJECT, set()))

    def say_verb(self, clause: Clause) -> str:
        return " ".join(self._verb_group(clause, []))

    def _phrase(self, phrase: Phrase, case: int, seen: set[int]) -> list[str]:
        said = [phrase.marker] if phrase.marker else []
        if phrase.pronoun and phrase.entity in seen and (phrase.pronoun == "they" or not phrase.conjuncts):
            return [*said, CASES[phrase.pronoun.lower()][case]]
        members = [phrase, *phrase.conjuncts]
        for place, member in enumerate(members):
            if place:
                said.append(phrase.conjunction if place == len(members) - 1 else ",")
                said += self._phrase(member, case if case != POSSESSIVE else OBJECT, seen)
            else:
                said += self._member(member, case, seen)
        if case == POSSESSIVE and phrase.head.lemma not in CASES:
            said[-1] += "'" if phrase.plural and said[-1].endswith("s") else "'s"
        return said

    def _member(self, phrase: Phrase, case: int, seen: set[int]) -> list[str]:
        said = []
        if phrase.determiner:
            said.append(ARTICLE if phrase.determiner in ("a", "an") else phrase.determiner)
        if phrase.owner:
            said += self._phrase(phrase.owner, POSSESSIVE, seen)
        if phrase.numeral:
            said.append(phrase.numeral)
        for modifier in phrase.modifiers:
            said += self._phrase(modifier, OBJECT, set())
        said.append(self._head(phrase, case))
        seen.add(phrase.entity)
        for part in phrase.tail:
            inner = self._phrase(part, OBJECT, seen)
            said += [",", *inner, ","] if part.role is Role.APPOSITION and not part.fixed else inner
        return said

    def _head(self, phrase: Phrase, case: int) -> str:
        head = phrase.head
        if phrase.kind is Kind.PRONOUN and head.lemma in CASES:
            return CASES[head.lemma][case]
        if (
            head.text
            or not (phrase.plural and phrase.kind is Kind.NOUN)
            or head.lemma in words("plural_nouns")
        ):
            return head.text or head.lemma
        *rest, noun = head.lemma.split()
        return " ".join([*rest, self._lexicon.forms(noun, "n").get("NNS", [f"{noun}s"])[0]])

    def _verb_group(self, clause: Clause, adverbs: list[str]) -> list[str]:
        """Each verb of the group fixes the form of the next: "had been stolen"."""
        chain = [(clause.modal, "VB")] if clause.modal else []
        chain += [("have", "VBN")] * clause.perfect + [("be", "VBG")] * clause.progressive
        chain += [("be", "VBN")] * clause.passive
        first = chain[0][0] if chain else clause.verb.lemma
        # Only these stand before "not" and before adverbs; "have to" is no auxiliary.
        operator = first.split()[0] == "be" or (bool(chain) and " " not in first)
        if clause.negated and not operator:
            chain.insert(0, ("do", "VB"))
        said, tag = [], ""
        for verb, following in [*((Word.new(lemma), form) for lemma, form in chain), (clause.verb, "")]:
            lemma, *rest = verb.lemma.split()
            said += [
                self._inflect(lemma, verb.text, tag) if tag else self._finite(lemma, verb.text, clause),
                *rest,
            ]
            tag = following
        if clause.negated:
            said[:1] = ["cannot"] if said[0] == "can" else [said[0], "not"]
            early = [adverb for adverb in adverbs if adverb in words("hedges") or adverb == "still"]
            late = [adverb for adverb in adverbs if adverb not in early]
            cut = 1 if said[0] == "cannot" else 2
            return [*early, *said[:cut], *late, *said[cut:]]
        return [said[0], *adverbs, *said[1:]] if operator else [*adverbs, *said]

    def _finite(self, lemma: str, written: str, clause: Clause) -> str:
        if lemma == clause.modal:
            return lemma
        subject = clause.subject
        if subject and subject.head.lemma == "there":
            thing = clause.find(Role.COMPLEMENT)
            subject = thing._replace(conjuncts=()) if thing else subject
        plural = subject is not None and _is_plural(subject)
        speaker = subject is not None and not plural and subject.head.lemma in ("i", "me")
        if lemma == "be":
            if clause.tense is Tense.PAST:
                return "were" if plural else "was"
            return "are" if plural else "am" if speaker else "is"
        if clause.tense is Tense.PAST:
            return self._inflect(lemma, written, "VBD")
        return lemma if plural or speaker else self._inflect(lemma, written, "VBZ")

    def _inflect(self, lemma: str, written: str, tag: str) -> str:
        """Of several spellings ("burned", "burnt"; "lay", "lied") the player's own stays."""
        spellings = self._lexicon.forms(lemma, "v").get(tag, [lemma])
        regular = (
            tag in ("VBD", "VBN")
            and written.endswith("ed")
            and not spellings[0].endswith("n")
            and written != lemma
        )
        return written if written in spellings or regular else spellings[0]


def _is_plural(subject: Phrase) -> bool:
    if subject.conjuncts:
        return subject.conjunction == "and" or subject.conjuncts[-1].plural
    return subject.plural


def _join(said: list[str]) -> str:
    for place, word in enumerate(said[:-1]):
        if word == ARTICLE:
            following = said[place + 1]
            letters = re.split(r"[-.]", following)[0]
            spelt_out = letters.isupper() and len(letters) < 4
            said[place] = "an" if (LETTER_WITH_VOWEL if spelt_out else VOWEL_SOUND).match(following) else "a"
    return (
        " ".join(said)
        .replace(" ,", ",")
        .replace(",,", ",")
        .replace("$ ", "$")
        .replace("£ ", "£")
        .replace(" %", "%")
        .strip(", ")
    )
