"""Find what third-person pronouns refer to, and abstain when unsure.

In "Mary met John. She gave him a book", she is Mary; in "Bill met John. He smiled", we do not say.

Each earlier mention draws the pronoun by its salience and agreement, and passes that pull on to the
entities that it may stand for. So a doubt about one pronoun stays with those that follow it.
"""

from collections import defaultdict, deque
from collections.abc import Iterator

from nlp_modules.english.anaphora.agreement import PEOPLE
from nlp_modules.english.anaphora.binding import disjoint, speaker_of
from nlp_modules.english.anaphora.entities import Entity, Mention, described_by, noun_mentions
from nlp_modules.english.anaphora.lists import FORMS, PRONOUNS, listed
from nlp_modules.english.anaphora.pleonastic import event_odds, is_pleonastic
from nlp_modules.english.anaphora.salience import Pull, prominence, role_of
from nlp_modules.english.anaphora.selection import animacy_odds, suits
from nlp_modules.english.tokens import Token
from nlp_modules.lexicon import Lexicon

# The share of all the pull that the best entity needs.
SURE = 0.7
# The pull of something that the story has not named.
UNNAMED = {"he": 0.003, "she": 0.003, "it": 0.01, "they": 0.012}
# What is left of a reading that the syntax forbids, since the parse may be wrong.
FORBIDDEN = 0.0005
# What counts of an entity's other mentions, beside its strongest.
REPETITION = 0.4
# Factors for someone known only as a pronoun, a subject still to come, two people mentioned apart,
# a noun that suits the verb, and a pronoun still to come.
NAMELESS = 0.5
CATAPHORA = 1.5
SPLIT = 0.15
SUITED = 5.0
LOOKAHEAD = 0.7
REMEMBERED_MENTIONS = 60
NEGLIGIBLE = 0.01


def resolve(tokens: list[Token], lexicon: Lexicon) -> dict[Token, Token | None]:
    """Each third-person pronoun, with the head of its antecedent or None."""
    pronouns = [token for token in tokens if token.lower in PRONOUNS and not token.tag.startswith("NNP")]
    if not pronouns:
        return {}
    discourse = Discourse(tokens, lexicon)
    return {pronoun: None if is_pleonastic(pronoun) else discourse.resolve(pronoun) for pronoun in pronouns}


class Discourse:
    """What a reader has in mind on the way through a story."""

    def __init__(self, tokens: list[Token], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        mentions, entities = noun_mentions(tokens, lexicon)
        self._ahead = deque(mentions)
        self._recent: deque[tuple[Mention, str]] = deque(maxlen=REMEMBERED_MENTIONS)
        self._referents = {noun: {entity: 1.0} for noun, entity in entities.items()}
        self._joint = {m.token: m.referents for m in mentions if next(iter(m.referents)).joint}

    def resolve(self, pronoun: Token) -> Token | None:
        while self._ahead and self._ahead[0].token.i < pronoun.i:
            self._remember(self._ahead.popleft())
        chances = self._chances(pronoun)
        for entity, chance in chances.items():
            entity.called(PRONOUNS[pronoun.lower], chance)
        self._referents[pronoun] = chances
        self._remember(Mention(pronoun, chances))
        best = max(chances, key=chances.__getitem__)
        return _best_mention(best, pronoun) if chances[best] >= SURE else None

    def _remember(self, mention: Mention) -> None:
        token = mention.token
        mention.weight *= prominence(token)
        # "He was a doctor" brings in no one new, but gives a name to someone who had none.
        subject = described_by(token) if token.is_noun else None
        if subject and not subject.is_noun:
            mention.weight *= 0.1
            if PRONOUNS.get(subject.lower) in ("he", "she") and (chances := self._referents.get(subject)):
                mention.referents = chances
                if not (best := max(chances, key=chances.__getitem__)).nouns and _is_asserted(token):
                    best.nouns.append(token)
        self._recent.append((mention, role_of(token)))

    def _chances(self, pronoun: Token) -> dict[Entity, float]:
        nominative = PRONOUNS[pronoun.lower]
        pulls = self._pulls(pronoun, nominative)
        if nominative in ("it", "they"):
            odds = animacy_odds(pronoun, self._lexicon)
            for entity in pulls:
                pulls[entity] *= min(1, odds if entity.animate else 1 / odds)
                if entity.nouns and suits(entity.nouns[0], pronoun, self._lexicon):
                    pulls[entity] *= SUITED
        for entity, chance in self._barred(pronoun, nominative):
            if entity in pulls:
                pulls[entity] *= max((1 - chance) ** 2, FORBIDDEN)
        unnamed = Entity({form: float(form == nominative) for form in FORMS}, nominative != "it")
        pulls[unnamed] = UNNAMED[nominative] * event_odds(pronoun)
        total, least = sum(pulls.values()), NEGLIGIBLE * max(pulls.values())
        return {entity: pull / total for entity, pull in pulls.items() if pull >= least}

    def _barred(self, pronoun: Token, nominative: str) -> Iterator[tuple[Entity, float]]:
        """The entities that the syntax rules out, each with the chance that it does."""
        for token in (*disjoint(pronoun), speaker_of(pronoun) if pronoun.quoted else None):
            if token is None or token is pronoun:
                continue
            yield from self._referents.get(token, {}).items()
            yield from self._joint.get(token, {}).items()
            # "She paid him": whoever must be "him" is not "she".
            if token.i > pronoun.i and {nominative, PRONOUNS.get(token.lower)} == {"he", "she"}:
                rivals = self._pulls(pronoun, PRONOUNS[token.lower])
                total = sum(rivals.values()) + UNNAMED[nominative]
                yield from ((entity, LOOKAHEAD * pull / total) for entity, pull in rivals.items())

    def _pulls(self, pronoun: Token, nominative: str) -> dict[Entity, float]:
        pull = Pull(pronoun)
        strengths: dict[Entity, list[float]] = defaultdict(list)
        people: dict[Entity, float] = defaultdict(float)
        for mention, role in self._recent:
            said = None if mention.token in self._joint else PRONOUNS.get(mention.token.lower)
            if said not in (None, nominative) and nominative != "they":
                continue
            strength = mention.weight * pull.of(mention.token, role)
            for entity, chance in mention.referents.items():
                if said in (None, nominative) and (fit := entity.fit[nominative]):
                    strengths[entity].append(strength * chance * fit * (1 if entity.nouns else NAMELESS))
                if nominative == "they" and entity.fit["he"] + entity.fit["she"] > 0.7:
                    people[entity] = max(people[entity], strength * chance)
        # "When he woke, Tom was alone": the subject comes after the pronoun.
        for subject in pull.subjects:
            if subject.i > pronoun.i and subject.quoted == pronoun.quoted:
                for entity in self._referents.get(subject, ()):
                    strengths[entity].append(entity.fit[nominative] * CATAPHORA)
        pulls = {
            entity: max(each) + REPETITION * (sum(each) - max(each)) for entity, each in strengths.items()
        }
        # "Tom met Ann at the stables. They talked": two people whom no one mention stands for.
        joined = any(entity.joint and entity.animate for entity in pulls)
        if len(people) > 1 and pronoun.lower != "them" and not joined:
            pulls[Entity.of(PEOPLE)] = SPLIT * sorted(people.values())[-2]
        return pulls


def _is_asserted(predicate: Token) -> bool:
    verb = predicate.head
    return verb is not None and not verb.child("neg", "aux") and not predicate.quoted


def _best_mention(entity: Entity, pronoun: Token) -> Token | None:
    """A name if there is one, or else the noun that brought the entity in."""
    nouns = [noun for noun in entity.nouns[:REMEMBERED_MENTIONS] if noun.i < pronoun.i]
    if nouns and (nouns[0].child("det") or nouns[0]).lower in listed("quantifiers"):
        return None
    if PRONOUNS[pronoun.lower] == "they" and not entity.joint:
        # A first conjunct would be taken for the whole coordination.
        nouns = [noun for noun in nouns if not noun.child("conj")]
    return min(nouns, key=lambda noun: not noun.tag.startswith("NNP"), default=None)
