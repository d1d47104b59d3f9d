//! Which model folders are accepted, and what the others are told.

use askbook_encoder::is_english_only;
use safetensors::Dtype;
use serde_json::{Value, json};

use crate::support::{Folder, dot, embed, load, tiny_tensors, tiny_vocabulary};

#[track_caller]
fn check_refused(folder: Folder, expected: &str) {
    let message = folder.open().err().expect("the model was accepted").to_string();
    assert!(message.contains(expected), "{message}");
}

fn vector(folder: &Folder, text: &str) -> Vec<f32> {
    folder.model().passage_encoder().embed(text)
}

fn tokenizer_json() -> Value {
    let vocabulary: Value = tiny_vocabulary().into_iter().zip(0..).collect();
    json!({
        "added_tokens": [{ "id": 4, "content": "[MASK]", "normalized": false }],
        "normalizer": { "type": "BertNormalizer", "lowercase": false },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "model": { "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": vocabulary },
    })
}

#[test]
fn unsupported_models_are_refused_by_name_before_their_weights_are_read() {
    let pooling = "1_Pooling/config.json";
    for (file, changes, expected) in [
        ("config.json", json!({ "model_type": "mpnet", "hidden_size": null }), "the mpnet architecture"),
        ("config.json", json!({ "hidden_act": "relu" }), "the relu activation"),
        ("config.json", json!({ "position_embedding_type": "alibi" }), "alibi position embeddings"),
        ("config.json", json!({ "is_decoder": true }), "causal attention"),
        ("config.json", json!({ "hidden_size": 312 }), "widths 312 and 128"),
        ("config.json", json!({ "num_attention_heads": 0 }), "0 heads"),
        ("config.json", json!({ "num_hidden_layers": 4_000_000_000_u32 }), "4000000000 layers"),
        ("modules.json", json!([{ "type": "sentence_transformers.models.Dense" }]), "a Dense module"),
        (pooling, json!({ "pooling_mode_max_tokens": true }), "max_tokens pooling"),
        (pooling, json!({ "pooling_mode": "lasttoken" }), "lasttoken pooling"),
        ("tokenizer.json", json!({ "model": { "type": "Unigram" } }), "a Unigram tokenizer"),
        ("config_sentence_transformers.json", json!({ "prompts": { "query": "a b c d e f g h" } }), "a prompt longer"),
    ] {
        check_refused(Folder::tiny().without("model.safetensors").with(file, changes), expected);
    }
}

#[test]
fn missing_and_broken_files_are_named() {
    check_refused(Folder::tiny().without("config.json"), "has no config.json");
    check_refused(Folder::tiny().without("vocab.txt"), "has no tokenizer.json");
    check_refused(Folder::tiny().without("model.safetensors"), "has no model.safetensors");
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        let mut folder = Folder::tiny();
        folder.0.insert(file, b"<!doctype html>".to_vec());
        check_refused(folder, &format!("{file} is not valid"));
    }
    let mut wrong_id = tokenizer_json();
    wrong_id["model"]["vocab"]["w1"] = json!(4_000_000_000_u32);
    check_refused(Folder::tiny().with("tokenizer.json", wrong_id), "\"w1\" has a wrong id");
}

#[test]
fn weights_must_fit_the_config() {
    check_refused(Folder::tiny().with("config.json", json!({ "num_hidden_layers": 2 })), "no tensor encoder.layer.1");
    check_refused(Folder::tiny().with("config.json", json!({ "intermediate_size": 64 })), "the shape [128, 64]");
    check_refused(Folder::tiny().with_tensors(&tiny_tensors(), Dtype::I32), "I32 weights");
    let mut tensors = tiny_tensors();
    tensors.get_mut("encoder.layer.0.output.dense.weight").unwrap().1[7] = f32::NAN;
    check_refused(Folder::tiny().with_tensors(&tensors, Dtype::F32), "not a number");
}

#[test]
fn half_precision_and_old_tensor_names_give_the_same_vectors() {
    let expected = vector(&Folder::tiny(), "w1 w2 abc");
    for dtype in [Dtype::F16, Dtype::BF16] {
        let actual = vector(&Folder::tiny().with_tensors(&tiny_tensors(), dtype), "w1 w2 abc");
        assert!(dot(&actual, &expected) > 0.999, "{dtype}");
    }
    let rename =
        |name: String| format!("bert.{name}").replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
    let renamed = tiny_tensors().into_iter().map(|(name, tensor)| (rename(name), tensor)).collect();
    assert_eq!(vector(&Folder::tiny().with_tensors(&renamed, Dtype::F32), "w1 w2 abc"), expected);
}

#[test]
fn case_follows_the_configs() {
    let tokens = |folder: &Folder| folder.model().tokenize("W1 w1[MASK]");
    let cased = Folder::tiny().with("tokenizer.json", tokenizer_json());
    assert_eq!(tokens(&Folder::tiny()), [58, 58, 4]);
    assert_eq!(tokens(&cased), [1, 58, 4]);
    for file in ["tokenizer_config.json", "sentence_bert_config.json"] {
        assert_eq!(tokens(&cased.clone().with(file, json!({ "do_lower_case": true }))), [58, 58, 4]);
    }
}

#[test]
fn a_word_over_100_characters_is_unknown() {
    let model = Folder::tiny().model();
    assert_eq!(model.count_tokens(&"a".repeat(100)), 100);
    assert_eq!(model.tokenize(&"a".repeat(101)), [1]);
}

#[test]
fn prompts_go_before_questions_and_passages() {
    let prompts = json!({ "prompts": { "query": "w7 ", "document": "w8 w9 " } });
    let prompted = Folder::tiny().with("config_sentence_transformers.json", prompts);
    assert_eq!(vector(&prompted, "w1"), vector(&Folder::tiny(), "w8 w9 w1"));

    let [prompted, plain] = [prompted, Folder::tiny()].map(|folder| folder.model().query_parts([]));
    let question = embed(&mut load(&prompted).unwrap(), &prompted, "w1").unwrap();
    assert!(dot(&question, &embed(&mut load(&plain).unwrap(), &plain, "w7 w1").unwrap()) > 0.995);
}

#[test]
fn the_fingerprint_follows_weights_and_settings() {
    let fingerprint = |folder: Folder| folder.model().fingerprint().to_owned();
    let mut tensors = tiny_tensors();
    tensors.get_mut("embeddings.LayerNorm.bias").unwrap().1[0] += 0.001;
    assert_eq!(fingerprint(Folder::tiny()), fingerprint(Folder::tiny()));
    assert_ne!(fingerprint(Folder::tiny()), fingerprint(Folder::tiny().with_tensors(&tensors, Dtype::F32)));
    let shorter = Folder::tiny().with("sentence_bert_config.json", json!({ "max_seq_length": 8 }));
    assert_ne!(fingerprint(Folder::tiny()), fingerprint(shorter));
}

#[test]
fn other_languages_are_not_taken_for_english() {
    let judge =
        |words: &str| is_english_only(|path| (path == "vocab.txt").then(|| words.replace(' ', "\n").into())).unwrap();
    let english = "although because between themselves through whether я 中 ##é";
    assert!(judge(english));
    assert!(!judge("hoewel omdat tussen zichzelf door because"));
    assert!(!judge(&format!("{english} потому ##ción")));
}

/// Caches are keyed by the fingerprint, so they go stale if results change and it does not.
#[test]
fn results_change_only_with_the_arithmetic_version() {
    let model = Folder::tiny().model();
    let mut bytes: Vec<u8> = model.query_parts(["w299"]).into_iter().flat_map(|part| part.bytes).collect();
    bytes.extend(model.passage_encoder().embed("w1 w2 abc").iter().flat_map(|value| value.to_le_bytes()));
    let (version, digest) = (&model.fingerprint()[..2], xxhash_rust::xxh3::xxh3_64(&bytes));
    assert_eq!(
        (version, digest),
        ("02", 15_491_110_931_041_857_074),
        "raise ARITHMETIC_VERSION, then record both anew"
    );
}
