"""Mend the parser's usual mistakes in a sentence's tree."""

from nlp_modules.english.data import words
from nlp_modules.english.tokens import Token, is_finite, subject_of
from nlp_modules.lexicon import Lexicon


def repair(sentence: list[Token], lexicon: Lexicon) -> None:
    for token in sentence:
        if token.is_verb and not lexicon.forms(token.lemma, "v"):
            token.lemma = lexicon.verb_of(token.lower) or token.lemma
        _rare_verb_taken_for_common(token, lexicon)
        if token.is_noun and token.lower in words("plural_nouns"):
            token.lemma = token.lower  # woods are not wood
        _verb_taken_for_noun(token, lexicon)
        _past_tense_taken_for_participle(token, lexicon)
        _capitalised_common_noun(token, lexicon)
        _subject_taken_for_address(token)
        _object_taken_for_address(token)
        _name_taken_for_second_subject(token)
        _subject_of_the_next_verb(token)
        _speaker_taken_for_object(token, sentence)
        _subject_after_place(token)
        _finite_verb_joined_to_infinitive(token)
        _completing_clause_taken_for_adverbial(token)
        _object_taken_for_owner(token)
        _way_home(token, lexicon)
        _state_taken_for_adverb(token)
        _chatter(token)
    _diary_verb(sentence[0], lexicon)
    for token in sentence:
        _have_to_as_modal(token)
    _lower_first_word(sentence, lexicon)


def _rare_verb_taken_for_common(token: Token, lexicon: Lexicon) -> None:
    """The lemmatiser reads "singing" as a form of "singe"."""
    stem = token.lemma.removesuffix("e")
    if token.tag == "VBG" and token.lower in lexicon.forms(stem, "v").get("VBG", ()):
        token.lemma = stem if lexicon.zipf(stem) > lexicon.zipf(token.lemma) + 1.5 else token.lemma


def _verb_taken_for_noun(token: Token, lexicon: Lexicon) -> None:
    """In 'the ring that the maid stole' the tagger sees a stole, though the parser gives it a subject."""
    if token.is_verb or not token.child("nsubj"):
        return
    if token.child("dobj") and lexicon.forms(token.lower, "v"):
        token.tag, token.lemma = "VBP", token.lower
        return
    lemma = lexicon.verb_of(token.lower)
    if (
        lemma is None
        or token.child("det", "aux", "poss")
        or (token.dep == "ccomp" and not token.child("mark"))
    ):
        return
    for tag in ("VBD", "VBZ"):
        if token.lower in lexicon.forms(lemma, "v").get(tag, ()):
            token.tag, token.lemma = tag, lemma
            token.dep = "relcl" if token.dep == "acl" else token.dep


def _past_tense_taken_for_participle(token: Token, lexicon: Lexicon) -> None:
    """'The colonel left.' is a clause, not a colonel who was left."""
    noun = token.head
    if token.dep != "acl" or token.tag not in ("VBN", "VBD") or noun is None or noun.head or not noun.is_noun:
        return
    past = token.lower in lexicon.forms(token.lemma, "v").get("VBD", ())
    caption = noun.children[0].lower in ("a", "an") and not token.child("dobj")
    if past and not caption and not token.child("agent"):
        token.attach(None, "ROOT")
        token.tag = "VBD"
        noun.attach(token, "nsubj")


def _capitalised_common_noun(token: Token, lexicon: Lexicon) -> None:
    """'The Lion' of a fable is a lion."""
    if token.tag in ("NNP", "NNPS") and token.child("det", "nummod") and not token.child("compound"):
        lemma = lexicon.noun_of(token.lower) or token.lower
        if lemma and lexicon.types(lemma) & {"person", "animal", "plant"} and token.dep != "compound":
            token.tag, token.lemma, token.entity = "NN" if lemma == token.lower else "NNS", lemma, ""


def _subject_taken_for_address(token: Token) -> None:
    """'Tom shed tears' does not tell Tom to shed them."""
    verb = token.head
    if (
        token.dep != "npadvmod"
        or token.tag != "NNP"
        or token.entity == "DATE"
        or verb is None
        or subject_of(verb)
    ):
        return
    if (verb.child("aux", "auxpass") or verb).i == token.i + 1:
        token.dep = "nsubj"


def _object_taken_for_address(token: Token) -> None:
    """'Ann met Tom' is not said to Tom."""
    verb = token.head
    if (
        token.dep == "npadvmod"
        and token.entity == "PERSON"
        and verb
        and verb.is_verb
        and token.i == verb.i + 1
    ):
        token.dep = "npadvmod" if verb.child("dobj") else "dobj"


def _name_taken_for_second_subject(token: Token) -> None:
    """'His painting The Scream was stolen' has one subject, with an apposition."""
    subjects = token.all("nsubj", "nsubjpass")
    if [subject.tag for subject in subjects] != ["NN", "NNP"]:
        return
    noun, name = subjects
    if noun.subtree()[-1].i + 1 == name.subtree()[0].i and noun.child("det", "poss"):
        name.attach(noun, "appos")


def _subject_of_the_next_verb(token: Token) -> None:
    """In 'and the painting was gone' the subject may be hung on the auxiliary, or on the verb before."""
    head = token.head
    if token.dep not in ("nsubj", "nsubjpass") or head is None:
        return
    if head.dep in ("aux", "auxpass") and head.head and not subject_of(head.head):
        token.attach(head.head, token.dep)
    elif token.i > head.i and subject_of(head) is not token:
        following = next(
            (verb for verb in head.all("conj") if verb.i > token.i and not subject_of(verb)), None
        )
        if following:
            token.attach(following, token.dep)


def _speaker_taken_for_object(token: Token, sentence: list[Token]) -> None:
    """'"Stop," said the guard.'"""
    place = token.i - sentence[0].i
    after_speech = place > 0 and sentence[place - 1].text in "\"',"
    if token.lemma in words("speech_verbs") and after_speech and not subject_of(token):
        for speaker in token.all("dobj")[-1:]:
            speaker.dep = "nsubj"


def opens_with_place(verb: Token) -> bool:
    """'On the table lay ...': the subject follows."""
    first = (verb.child("aux") or verb).i
    places = (
        prep for prep in verb.all("prep") if prep.lower in words("place_markers") and prep.child("pobj")
    )
    return verb.lemma in words("locating_verbs") and any(prep.subtree()[-1].i + 1 == first for prep in places)


def _subject_after_place(token: Token) -> None:
    if token.is_verb and not subject_of(token) and opens_with_place(token):
        for noun in token.all("attr", "dobj")[:1]:
            noun.dep = "nsubj"


def _finite_verb_joined_to_infinitive(token: Token) -> None:
    """In 'tried to fix it and flooded the room' the flooding is joined to the trying."""
    if token.dep == "conj" and token.tag in ("VBD", "VBZ") and token.head and token.head.tag in ("VB", "VBG"):
        finite = next((above for above in token.ancestors() if above.is_verb and is_finite(above)), None)
        if finite and finite is not token.head:
            for conjunction in token.head.all("cc")[-1:]:
                conjunction.attach(finite, "cc")
            token.attach(finite, "conj")


def _completing_clause_taken_for_adverbial(token: Token) -> None:
    """'Went skydiving' and 'asked if he could come' are not whole without their second verb."""
    head = token.head
    if token.dep != "advcl" or head is None or token.i < head.i:
        return
    if token.tag == "VBG" and head.lemma in ("go", "come") and token.i == head.i + 1:
        token.dep = "xcomp"
    elif head.lemma in words("asking_verbs") and any(
        word.lower in ("if", "whether") for word in token.all("mark")
    ):
        token.dep = "ccomp"


def _object_taken_for_owner(token: Token) -> None:
    """'Followed her home' is not about her home."""
    home = token.head
    if (
        token.lower == "her"
        and home
        and (home.lower, home.dep) == ("home", "dobj")
        and len(home.children) == 1
    ):
        verb = home.head
        if verb and verb.lemma in ("bring", "carry", "drive", "follow", "send", "take", "walk"):
            token.attach(verb, "dobj")
            token.tag, home.tag, home.dep = "PRP", "RB", "advmod"


def _way_home(token: Token, lexicon: Lexicon) -> None:
    """'The bus home' is a bus."""
    bus = token.child("compound") if token.lower == "home" else None
    if bus and (
        bus.lemma in ("way", "walk", "drive", "journey", "ride") or "vehicle" in lexicon.types(bus.lemma)
    ):
        bus.attach(token.head, token.dep)
        for child in list(token.children):
            child.attach(bus, child.dep)
        token.attach(bus, "advmod")
        token.tag = "RB"


def _state_taken_for_adverb(token: Token) -> None:
    """Whoever 'fell ill' did not fall."""
    if token.dep == "advmod" and token.lower in ("ill", "sick", "asleep", "silent", "dead", "missing"):
        token.dep, token.tag = "acomp", "JJ"


def _chatter(token: Token) -> None:
    if token.lower in words("chatter") and token.head and not token.children:
        token.dep, token.tag = "intj", "UH"


def _diary_verb(first: Token, lexicon: Lexicon) -> None:
    """With no subject before it, the 'got' of 'Got a haircut' is not seen as a past tense."""
    lemma = (
        lexicon.verb_of(first.lower)
        if first.i == 0 and first.head is None and not subject_of(first)
        else None
    )
    if lemma and first.lower in lexicon.forms(lemma, "v").get("VBD", ()) and not first.tag.startswith("NNP"):
        first.tag, first.lemma = "VBD", lemma


def _have_to_as_modal(token: Token) -> None:
    """In 'had to leave' the leaving is the event, as it is in 'must leave'."""
    verb = token.child("xcomp") if token.lemma == "have" and not token.child("dobj") else None
    if verb is None or not verb.children or verb.children[0].tag != "TO" or verb.children[0].i != token.i + 1:
        return
    verb.children[0].dep = "punct"
    verb.attach(token.head, token.dep)
    verb.rival = token.rival
    for child in list(token.children):
        child.attach(verb, child.dep)
    token.attach(verb, "aux")
    token.lemma = "have to"


def _lower_first_word(sentence: list[Token], lexicon: Lexicon) -> None:
    """The words will be moved, so a capital that only marks the start of the sentence must go."""
    first = next((token for token in sentence if token.is_word), None)
    if first is None or first.tag.startswith("NNP") or first.text == "I" or first.text[1:] != first.lower[1:]:
        return
    first_name = lexicon.first_name(first.text) is not None and first.dep == "nsubj" and first.tag == "NN"
    if first.lower in words("function_words") or not (first_name or first.entity in ("NORP", "GPE")):
        first.text = first.lower
