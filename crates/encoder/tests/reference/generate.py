"""Writes ids.json and vectors.bin, the reference implementation's answers for texts.json.

    pip install "tokenizers==0.22.*" onnxruntime numpy
    python generate.py TOKENIZER_JSON MODEL_ONNX

The two files are tokenizer.json of sentence-transformers/all-MiniLM-L6-v2 and onnx/model.onnx (f32) of
Xenova/all-MiniLM-L6-v2, both on huggingface.co.
"""

import json
import sys
from pathlib import Path

import numpy
import onnxruntime
from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer

FOLDER = Path(__file__).parent
PLANE = 0x10000

# Each is a tokenizer_config.json.
SETTINGS = [
    {"do_lower_case": True},
    {"do_lower_case": False},
    {"do_lower_case": True, "strip_accents": False},
    {"do_lower_case": False, "strip_accents": True, "tokenize_chinese_chars": False},
]


def load_tokenizer(path: str, settings: dict[str, bool]) -> Tokenizer:
    tokenizer = Tokenizer.from_file(path)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.normalizer = BertNormalizer(
        lowercase=settings["do_lower_case"],
        strip_accents=settings.get("strip_accents"),
        handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
    )
    return tokenizer


def plane_digest(tokenizer: Tokenizer, plane: int) -> int:
    """A hash of the ids for every character of a Unicode plane, each between two letters."""
    codes = (code for code in range(plane * PLANE, (plane + 1) * PLANE) if not 0xD800 <= code <= 0xDFFF)
    digest = 0
    for token in tokenizer.encode("".join(f"a{chr(code)}b " for code in codes), add_special_tokens=False).ids:
        digest = (digest * 31 + token) % 2**32
    return digest


def main(tokenizer_path: str, model_path: str) -> None:
    texts = json.loads((FOLDER / "texts.json").read_text(encoding="utf-8"))
    answers = []
    for settings in SETTINGS:
        tokenizer = load_tokenizer(tokenizer_path, settings)
        cases = texts["tokenizerCases"] + texts["passages"]
        answers.append(
            {
                "settings": settings,
                "ids": [" ".join(map(str, tokenizer.encode(text, add_special_tokens=False).ids)) for text in cases],
                "planes": " ".join(str(plane_digest(tokenizer, plane)) for plane in range(17)),
            }
        )
    (FOLDER / "ids.json").write_text(json.dumps(answers, indent=2) + "\n")

    tokenizer = load_tokenizer(tokenizer_path, SETTINGS[0])
    session = onnxruntime.InferenceSession(model_path)

    def states(text: str) -> numpy.ndarray:
        ids = numpy.array([tokenizer.encode(text).ids])
        return session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][0]

    # Unit vectors as float16: the mean of each question and passage, then the first question's first token.
    vectors = [states(text).mean(axis=0) for text in texts["questions"] + texts["passages"]]
    vectors.append(states(texts["questions"][0])[0])
    numpy.array([vector / numpy.linalg.norm(vector) for vector in vectors], "<f2").tofile(FOLDER / "vectors.bin")


if __name__ == "__main__":
    main(*sys.argv[1:])
