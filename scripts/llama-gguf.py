"""Converts a SmolLM2 or MiniLM folder from Hugging Face to a GGUF file for llama.cpp.

Usage: llama-gguf.py FOLDER OUT.gguf

conda-forge's llama.cpp has no converter, and the upstream one needs PyTorch.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np

Json = dict[str, Any]


def read_json(path: Path) -> Json:
    return json.loads(path.read_text(encoding="utf-8"))


def read_tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Yields, as f32, each weight of a safetensors file that llama.cpp uses."""
    raw = np.memmap(path, mode="r")
    body = 8 + int.from_bytes(raw[:8], "little")
    for name, entry in json.loads(bytes(raw[8:body])).items():
        if name == "__metadata__" or name.startswith("pooler.") or name.endswith("position_ids"):
            continue
        start, end = entry["data_offsets"]
        data = np.array(raw[body + start : body + end])
        if entry["dtype"] == "BF16":
            data = data.view("<u2").astype("<u4") << 16
        yield name, data.view("<f4").reshape(entry["shape"])


def describe_chat_model(writer: gguf.GGUFWriter, folder: Path, config: Json, tokenizer: Json) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(folder / "tokenizer_config.json")["chat_template"])


def describe_embedding_model(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_tokenizer_model("bert")
    writer.add_token_type_count(config["type_vocab_size"])


def add_vocabulary(writer: gguf.GGUFWriter, tokenizer: Json, word_piece: bool) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    if word_piece:
        # llama.cpp marks the start of a word, where WordPiece marks its continuation.
        tokens = [t if t in special else t[2:] if t.startswith("##") else "\u2581" + t for t in tokens]
    writer.add_token_list(tokens)


def convert(folder: Path, out: Path) -> None:
    config, tokenizer = read_json(folder / "config.json"), read_json(folder / "tokenizer.json")
    chat = config["model_type"] == "llama"
    architecture = gguf.MODEL_ARCH.LLAMA if chat else gguf.MODEL_ARCH.BERT
    writer = gguf.GGUFWriter(out, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    if chat:
        describe_chat_model(writer, folder, config, tokenizer)
    else:
        describe_embedding_model(writer, config)
    add_vocabulary(writer, tokenizer, word_piece=not chat)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, weights in read_tensors(folder / "model.safetensors"):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp wants the two halves of each rotary pair side by side.
            weights = weights.reshape(-1, 2, half_head, weights.shape[1]).transpose(0, 2, 1, 3).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if chat and weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
