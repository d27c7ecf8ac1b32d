"""A real ONNX model that needs no download: texts are as close as the words that they share."""

import json
import string
from itertools import product

import numpy as np

_DIMENSIONS = 384


def tiny_model(parent):
    """Write the model into a folder under `parent`, and return that folder."""
    folder = parent / "tiny-model"
    folder.mkdir(parents=True, exist_ok=True)
    # Words are spelt in pieces of two letters, so unrelated texts are only nearly orthogonal.
    letters = string.ascii_lowercase + string.digits
    pieces = [*letters, *map("".join, product(letters, repeat=2))]
    vocabulary = ["[UNK]", *pieces, *(f"##{piece}" for piece in pieces)]
    table = np.random.default_rng(0).standard_normal((len(vocabulary), _DIMENSIONS), np.float32)
    table[0] *= 0.01
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[UNK]", 0], "sep": ["[UNK]", 0]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: id for id, token in enumerate(vocabulary)},
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "model.onnx").write_bytes(_lookup_model(table))
    return folder


def _lookup_model(table):
    """One Gather node. The numbers are the field numbers and element types of onnx.proto."""
    rows, columns = table.shape
    node = _message((1, "table"), (1, "input_ids"), (2, "tokens"), (4, "Gather"))
    weights = _message((1, rows), (1, columns), (2, 1), (8, "table"), (9, table.tobytes()))
    ids, tokens = (
        _message((1, name), (2, _message((1, _message((1, element))))))
        for name, element in [("input_ids", 7), ("tokens", 1)]
    )
    graph = _message((1, node), (2, "lookup"), (5, weights), (11, ids), (12, tokens))
    return _message((1, 8), (7, graph), (8, _message((2, 17))))


def _message(*fields):
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += _varint(number << 3) + _varint(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            encoded += _varint(number << 3 | 2) + _varint(len(content)) + content
    return encoded


def _varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
