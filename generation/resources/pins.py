"""Exactly what is fetched. Changing a pin rebuilds the resources that are made from it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CondaPackage:
    name: str
    version: str
    path: str
    """Of the archive, within the channel."""
    size: int
    sha256: str
    channel: str = "conda-forge"


@dataclass(frozen=True)
class HubModel:
    repository: str
    revision: str
    size: int
    sha256: dict[str, str]
    """By file name."""


PARSER = CondaPackage(
    "en_core_web_md",
    "3.8.0",
    "noarch/spacy-model-en_core_web_md-3.8.0-pyhd8ed1ab_0.conda",
    30_413_130,
    "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
)
SECOND_PARSER = CondaPackage(
    "en_core_web_sm",
    "3.8.0",
    "noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
    12_733_133,
    "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
)
# Filed under linux-64, but plain data that serves any platform.
NLTK_DATA = CondaPackage(
    "nltk_data",
    "2022.05.27",
    "linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2",
    495_905_255,
    "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
)
MASKED_MODEL = HubModel(
    "distilbert/distilbert-base-uncased",
    "12040accade4e8a0f71eabdb258fecc2e7e948be",
    268_421_313,
    {
        "config.json": "69c94b0222d5d1f4b0ad027ca7416cdafb98378cbbb8305d0bf47c9365c60c83",
        "tokenizer.json": "ce64fce797c24f68df90b40a3f74f579b336a493db14bd583fd520ea0d8c9a98",
        "model.safetensors": "5e3f1108e3cb34ee048634875d8482665b65ac713291a7e32396fb18f6ff0063",
    },
)
NLI_MODEL = HubModel(
    "cross-encoder/nli-MiniLM2-L6-H768",
    "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    329_856_483,
    {
        "config.json": "8b0e41caff7567c0f53e6983f35591c3dec59507c9173ab125c5823394fb57f3",
        "tokenizer.json": "82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6",
        "model.safetensors": "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
    },
)
