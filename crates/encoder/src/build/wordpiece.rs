//! Reads a model's tokenizer from `tokenizer.json` or `vocab.txt`.

use serde::Deserialize;
use serde_json::Value;

use super::files::{Files, ModelError, TOKENIZER, TOKENIZER_CONFIG, VOCABULARY, invalid, require};
use super::unicode::Normalizer;
use crate::network::Frame;
use crate::parts::MAX_LITERALS;
use crate::tokenizer::{CONTINUATION, MAX_WORD_CHARACTERS, Tokenizer, Vocabulary};

#[derive(Default, Deserialize)]
struct TokenizerConfig {
    do_lower_case: Option<bool>,
    strip_accents: Option<bool>,
    tokenize_chinese_chars: Option<bool>,
}

/// What either kind of tokenizer file says.
struct Definition {
    vocabulary: Vocabulary,
    literals: Vec<u32>,
    /// Null where the file has no such settings.
    normalizer: Value,
}

/// Reads the tokenizer. `force_lowercase` comes from the sentence model's own settings.
pub fn read_tokenizer(files: &mut Files, force_lowercase: bool) -> Result<Tokenizer, ModelError> {
    let Definition { vocabulary, literals, normalizer } = read_definition(files)?;
    // As in the transformers library, tokenizer_config.json has the last word.
    let config: TokenizerConfig = files.json(TOKENIZER_CONFIG)?.unwrap_or_default();
    let lowercase = config.do_lower_case.or(normalizer["lowercase"].as_bool()).unwrap_or(true);
    let normalizer = Normalizer {
        clean: normalizer["clean_text"].as_bool().unwrap_or(true),
        split_chinese: config.tokenize_chinese_chars.or(normalizer["handle_chinese_chars"].as_bool()).unwrap_or(true),
        strip_accents: config.strip_accents.or(normalizer["strip_accents"].as_bool()).unwrap_or(lowercase),
        lowercase: lowercase || force_lowercase,
    };
    Ok(Tokenizer { characters: normalizer.table(), unknown: special(&vocabulary, "[UNK]")?, vocabulary, literals })
}

/// The tokens around each window of a text that follows `prompt`.
pub fn frame(tokenizer: &Tokenizer, prompt: &str, window: usize) -> Result<Frame, ModelError> {
    let opening = [vec![special(&tokenizer.vocabulary, "[CLS]")?], tokenizer.encode(prompt)].concat();
    require(opening.len() <= window / 2, || "a prompt longer than half its window".into())?;
    Ok(Frame { opening, closing: special(&tokenizer.vocabulary, "[SEP]")? })
}

/// Whether a model knows only English, judged from its vocabulary. `read` is as for
/// [`Model::from_files`](crate::Model::from_files), but is never asked for the weights.
pub fn is_english_only(mut read: impl FnMut(&str) -> Option<Vec<u8>>) -> Result<bool, ModelError> {
    Ok(has_only_english(&read_definition(&mut Files::new(&mut read))?.vocabulary))
}

/// English words rule out other languages in the Latin alphabet, and few other words rule out multilingual models.
/// Single letters do not count, since English vocabularies have those of many scripts.
pub fn has_only_english(vocabulary: &Vocabulary) -> bool {
    const ENGLISH: [&str; 6] = ["although", "because", "between", "themselves", "through", "whether"];
    let is_foreign = |id: &u32| {
        let token = vocabulary.token(*id).trim_start_matches(CONTINUATION);
        !token.is_ascii() && token.chars().nth(1).is_some()
    };
    let foreign = (0..vocabulary.len() as u32).filter(is_foreign).count();
    ENGLISH.iter().all(|word| vocabulary.find("", word).is_some()) && foreign * 50 < vocabulary.len()
}

fn special(vocabulary: &Vocabulary, token: &str) -> Result<u32, ModelError> {
    vocabulary
        .find("", token)
        .ok_or_else(|| ModelError::Unsupported { feature: format!("a vocabulary without {token}") })
}

fn read_definition(files: &mut Files) -> Result<Definition, ModelError> {
    if let Some(json) = files.json(TOKENIZER)? {
        return from_json(json);
    }
    let bytes = files.bytes(VOCABULARY).ok_or(ModelError::Missing { file: TOKENIZER })?;
    let text = String::from_utf8(bytes).map_err(|error| invalid(VOCABULARY, error))?;
    let vocabulary = collect(text.lines().map(str::trim_end))?;
    let literals = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"].iter().filter_map(|token| vocabulary.find("", token));
    Ok(Definition { literals: literals.collect(), vocabulary, normalizer: Value::Null })
}

fn from_json(mut json: Value) -> Result<Definition, ModelError> {
    let model = &json["model"];
    // Early files name no type, and only WordPiece has a limit on word length.
    let untyped = if model["max_input_chars_per_word"].is_u64() { "WordPiece" } else { "non-WordPiece" };
    let kind = model["type"].as_str().unwrap_or(untyped);
    require(kind == "WordPiece", || format!("a {kind} tokenizer"))?;
    for (setting, value, expected) in [
        ("normalizer", &json["normalizer"]["type"], Value::from("BertNormalizer")),
        ("pre-tokenizer", &json["pre_tokenizer"]["type"], "BertPreTokenizer".into()),
        ("subword prefix", &model["continuing_subword_prefix"], CONTINUATION.into()),
        ("word length limit", &model["max_input_chars_per_word"], MAX_WORD_CHARACTERS.into()),
    ] {
        require(*value == expected, || format!("the {setting} {value}"))?;
    }

    let words = model["vocab"].as_object().ok_or_else(|| invalid(TOKENIZER, "it has no vocabulary"))?;
    let added = json["added_tokens"].as_array().map_or(&[][..], Vec::as_slice);
    require(added.len() <= MAX_LITERALS, || format!("more than {MAX_LITERALS} added tokens"))?;
    let mut tokens = Vec::new();
    let mut place = |token, id: &Value| {
        let id = id.as_u64().filter(|&id| id < (words.len() + added.len()) as u64);
        let id = id.ok_or_else(|| invalid(TOKENIZER, format!("the token {token:?} has a wrong id")))? as usize;
        tokens.resize(tokens.len().max(id + 1), "");
        tokens[id] = token;
        Ok(id as u32)
    };
    for (token, id) in words {
        place(token.as_str(), id)?;
    }
    let mut literals = Vec::new();
    for token in added {
        let content = token["content"].as_str().unwrap_or_default();
        let is_plain = token["normalized"] != true && token["single_word"] != true && !content.contains('\n');
        require(is_plain && !content.is_empty(), || format!("special matching for the added token {content:?}"))?;
        literals.push(place(content, &token["id"])?);
    }
    Ok(Definition { vocabulary: collect(tokens.into_iter())?, literals, normalizer: json["normalizer"].take() })
}

fn collect<'a>(tokens: impl Iterator<Item = &'a str>) -> Result<Vocabulary, ModelError> {
    // No word holds a line feed, so such a token could never match.
    let lines = tokens.flat_map(|token| [if token.contains('\n') { "" } else { token }, "\n"]).collect();
    Vocabulary::new(lines).ok_or_else(|| ModelError::Unsupported { feature: "over a million tokens".into() })
}
