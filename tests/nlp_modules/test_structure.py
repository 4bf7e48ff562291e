"""The modules that rearrange, shorten or deny what the story says."""

import pytest

E, N, C = "entailment", "neutral", "contradiction"

FIRES = [
    ("anaphora", "Mary met John. She smiled.", "Mary smiled.", E),
    ("reorder", "The maid took the letters.", "The letters were taken by the maid.", E),
    ("reorder", "The ring was stolen by a clerk.", "A clerk stole the ring.", E),
    ("reorder", "Mary gave John a book.", "Mary gave a book to John.", E),
    ("reorder", "Mary gave a book to John.", "Mary gave John a book.", E),
    ("reorder", "The thief robbed the shop on Monday.", "On Monday, the thief robbed the shop.", E),
    ("reorder", "At noon, the bell rang.", "The bell rang at noon.", E),
    ("negation", "A man opened the door.", "The man did not open the door.", C),
    ("negation", "Tom never smiled.", "Tom smiled.", C),
    ("negation", "Nobody screamed.", "Somebody screamed.", C),
    ("negation", "There was a knife in the drawer.", "There was no knife in the drawer.", C),
    ("negation", "The guard forgot to lock the door.", "The guard did not lock the door.", E),
    ("simplification", "Three tall men quietly entered the shop.", "Three men entered the shop.", E),
    ("simplification", "Tom bought a hat and a scarf.", "Tom bought a scarf.", E),
    ("simplification", "Mr Wilson, a baker, hired a clerk.", "Mr Wilson was a baker.", E),
    ("simplification", "Tom did not wash his car.", "Tom had a car.", E),
    ("simplification", "Ann lifted a heavy box.", "The box was heavy.", E),
    ("factuality", "The thief managed to escape.", "The thief escaped.", E),
    ("factuality", "The guard failed to lock the door.", "The guard locked the door.", C),
    ("factuality", "The count hoped to marry Ann.", "The count married Ann.", N),
    ("factuality", "The boy almost drowned.", "The boy drowned.", C),
    ("factuality", "Either the cook or the maid broke the vase.", "The maid broke the vase.", N),
    ("modality", "The witness had to leave.", "The witness needed to leave.", E),
    ("modality", "Tom could not swim.", "Tom was able to swim.", C),
    ("modality", "The driver may have seen the thief.", "The driver saw the thief.", N),
    ("numbers", "Three men entered.", "More than two men entered.", E),
    ("numbers", "Three men entered.", "Five men entered.", C),
    ("roles", "The gardener killed the colonel.", "The colonel killed the gardener.", C),
    ("roles", "Ann met Tom. Tom stole the ring.", "Ann stole the ring.", C),
]

DECLINES = [
    ("anaphora", "It was raining.", ""),
    ("reorder", "Tom sold his car.", "sold by"),
    ("reorder", "Tom had a car.", "had by"),
    ("reorder", "Every guest brought a cake.", "brought by"),
    ("reorder", "Tom put the key in the kitchen.", "In the kitchen"),
    ("negation", "Some guests left.", "Some guests did not"),
    ("negation", "Tom did not see anything.", "saw anything"),
    ("negation", "Tom may come.", "not"),
    ("simplification", "Tom did not buy a red car.", "buy a car"),
    ("simplification", "Every old sailor sang.", "Every sailor"),
    ("simplification", "Tom sold a fake diamond.", "sold a diamond"),
    ("simplification", "Tom ate a hot dog.", "a dog"),
    ("simplification", "Tom and Ann met in Leeds.", "Tom met"),
    ("simplification", "Tom put the key on the desk.", "put the key."),
    ("factuality", "Tom wanted to buy a dog. Then he bought a dog.", "bought"),
    ("factuality", '"I am innocent," said Tom.', "innocent"),
    ("numbers", "Tom did not buy three hats.", "hats"),
    ("roles", "Ann married Tom.", "Tom married"),
    ("roles", "The boy fed the dog.", "dog fed"),
]


@pytest.mark.parametrize(("module", "text", "hypothesis", "label"), FIRES)
def test_fires(deduce, module, text, hypothesis, label):
    assert deduce(text, module).get(hypothesis) == label


@pytest.mark.parametrize(("module", "text", "words"), DECLINES)
def test_declines(deduce, module, text, words):
    assert [hypothesis for hypothesis in deduce(text, module) if words in hypothesis] == []
