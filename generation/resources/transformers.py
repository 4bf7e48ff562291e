"""Convert a BERT-like model from safetensors to CTranslate2 int8, without PyTorch.

CTranslate2 runs the encoder. The head, which is applied at one position only, is saved for NumPy.
"""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Weights = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Layout:
    """What one architecture calls its parts."""

    layers_key: str
    heads_key: str
    layer: str
    query_key_value: tuple[str, str, str]
    attention_output: str
    attention_norm: str
    expand: str
    contract: str
    output_norm: str
    unknown_token: str


LAYOUTS = {
    "distilbert": Layout(
        layers_key="n_layers",
        heads_key="n_heads",
        layer="distilbert.transformer.layer",
        query_key_value=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        attention_output="attention.out_lin",
        attention_norm="sa_layer_norm",
        expand="ffn.lin1",
        contract="ffn.lin2",
        output_norm="output_layer_norm",
        unknown_token="[UNK]",
    ),
    "roberta": Layout(
        layers_key="num_hidden_layers",
        heads_key="num_attention_heads",
        layer="roberta.encoder.layer",
        query_key_value=("attention.self.query", "attention.self.key", "attention.self.value"),
        attention_output="attention.output.dense",
        attention_norm="attention.output.LayerNorm",
        expand="intermediate.dense",
        contract="output.dense",
        output_norm="output.LayerNorm",
        unknown_token="<unk>",
    ),
}


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    weights = load_file(source / "model.safetensors")
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).compile().get_vocab()
    vocabulary = sorted(ids, key=ids.__getitem__)

    # The head first: quantising the encoder overwrites the embeddings that the two share.
    head = (
        _masked_head(weights, vocabulary)
        if "vocab_transform.weight" in weights
        else _label_head(weights, config)
    )
    np.savez(target / "head.npz", allow_pickle=False, **head)

    spec = transformer_spec.TransformerEncoderModelSpec(_encoder(weights, config))
    spec.register_vocabulary(vocabulary)
    spec.config.unk_token = LAYOUTS[config["model_type"]].unknown_token
    spec.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _encoder(weights: Weights, config: dict[str, Any]) -> Any:
    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    kind = config["model_type"]
    layout = LAYOUTS[kind]
    encoder = transformer_spec.TransformerEncoderSpec(
        config[layout.layers_key],
        config[layout.heads_key],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    positions = weights[f"{kind}.embeddings.position_embeddings.weight"]
    if kind == "roberta":
        # Its positions start after the padding index, and its one token type is a constant to add to each.
        positions = positions[config["pad_token_id"] + 1 :]
        positions = positions + weights["roberta.embeddings.token_type_embeddings.weight"]
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights[f"{kind}.embeddings.word_embeddings.weight"]
    encoder.position_encodings.encodings = positions
    norm(encoder.layernorm_embedding, f"{kind}.embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at = f"{layout.layer}.{number}."
        linear(layer.self_attention.linear[0], *(at + name for name in layout.query_key_value))
        linear(layer.self_attention.linear[1], at + layout.attention_output)
        norm(layer.self_attention.layer_norm, at + layout.attention_norm)
        linear(layer.ffn.linear_0, at + layout.expand)
        linear(layer.ffn.linear_1, at + layout.contract)
        norm(layer.ffn.layer_norm, at + layout.output_norm)
    return encoder


def _masked_head(weights: Weights, vocabulary: list[str]) -> Weights:
    """The output layer over whole words only: no word pieces, numbers, punctuation or other scripts."""
    kept = [index for index, token in enumerate(vocabulary) if token.isascii() and token.isalpha()]
    rows = weights["distilbert.embeddings.word_embeddings.weight"][kept]
    scales = np.abs(rows).max(axis=1) / 127
    return {
        "dense": weights["vocab_transform.weight"],
        "dense_bias": weights["vocab_transform.bias"],
        "gain": weights["vocab_layer_norm.weight"],
        "shift": weights["vocab_layer_norm.bias"],
        "output": np.rint(rows / scales[:, None]).astype(np.int8),
        "output_scale": scales,
        "output_bias": weights["vocab_projector.bias"][kept],
        "names": np.array([vocabulary[index] for index in kept]),
    }


def _label_head(weights: Weights, config: dict[str, Any]) -> Weights:
    return {
        "dense": weights["classifier.dense.weight"],
        "dense_bias": weights["classifier.dense.bias"],
        "output": weights["classifier.out_proj.weight"],
        "output_bias": weights["classifier.out_proj.bias"],
        "names": np.array([config["id2label"][str(index)] for index in range(len(config["id2label"]))]),
    }
