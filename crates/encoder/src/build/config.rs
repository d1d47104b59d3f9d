//! Reads a model's shape and settings, and refuses what the forward pass does not do.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::files::{CONFIG, Files, MODULES, ModelError, POOLING, PROMPTS, SENTENCE_CONFIG, invalid, require};
use crate::network::{Pooling, Shape};

#[derive(Deserialize)]
struct BertConfig {
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    max_position_embeddings: usize,
    layer_norm_eps: Option<f32>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
    is_decoder: Option<bool>,
}

#[derive(Default, Deserialize)]
struct SentenceConfig {
    max_seq_length: Option<usize>,
    do_lower_case: Option<bool>,
}

#[derive(Default, Deserialize)]
struct PromptConfig {
    prompts: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
struct Module {
    r#type: String,
}

/// What a model's small files say.
pub struct Config {
    pub shape: Shape,
    /// Whether text is put in lower case even if the tokenizer would keep it.
    pub lowercase: bool,
    /// Text that the model expects before a question, or nothing.
    pub query_prompt: String,
    /// Text that the model expects before a passage, or nothing.
    pub passage_prompt: String,
}

impl Config {
    pub fn read(files: &mut Files) -> Result<Self, ModelError> {
        let bert = read_bert(files)?;
        for module in files.json::<Vec<Module>>(MODULES)?.unwrap_or_default() {
            let kind = module.r#type.rsplit('.').next().unwrap_or_default();
            require(["Transformer", "Pooling", "Normalize"].contains(&kind), || format!("a {kind} module"))?;
        }
        let sentence: SentenceConfig = files.json(SENTENCE_CONFIG)?.unwrap_or_default();
        let prompts = files.json::<PromptConfig>(PROMPTS)?.unwrap_or_default().prompts.unwrap_or_default();
        let prompt = |names: &[&str]| {
            names
                .iter()
                .filter_map(|&name| prompts.get(name))
                .find(|text| !text.is_empty())
                .cloned()
                .unwrap_or_default()
        };
        let (query_prompt, passage_prompt) = (prompt(&["query"]), prompt(&["document", "passage"]));

        let longest = bert.max_position_embeddings.min(Shape::MAX_WINDOW);
        let shape = Shape {
            hidden: bert.hidden_size,
            intermediate: bert.intermediate_size,
            heads: bert.num_attention_heads,
            layers: bert.num_hidden_layers,
            window: sentence.max_seq_length.unwrap_or(longest).min(longest),
            epsilon: bert.layer_norm_eps.unwrap_or(1e-12),
            pooling: read_pooling(files, !(query_prompt.is_empty() && passage_prompt.is_empty()))?,
        };
        require(shape.is_supported(), || {
            let Shape { hidden, intermediate, heads, layers, window, .. } = shape;
            format!(
                "a shape of {layers} layers, {heads} heads, {window} tokens and widths {hidden} and {intermediate} \
                 (widths must be multiples of 64, up to 2048 and 8192, and each head's share even)"
            )
        })?;
        Ok(Self { shape, lowercase: sentence.do_lower_case == Some(true), query_prompt, passage_prompt })
    }
}

fn read_bert(files: &mut Files) -> Result<BertConfig, ModelError> {
    let config: Value = files.json(CONFIG)?.ok_or(ModelError::Missing { file: CONFIG })?;
    // Other architectures name their sizes differently, so the type is checked before the fields.
    let model_type = config["model_type"].as_str().ok_or_else(|| invalid(CONFIG, "it names no model_type"))?;
    require(model_type == "bert", || format!("the {model_type} architecture"))?;

    let bert = BertConfig::deserialize(&config).map_err(|error| invalid(CONFIG, error))?;
    let activation = bert.hidden_act.as_deref().unwrap_or("gelu");
    require(activation == "gelu", || format!("the {activation} activation"))?;
    let positions = bert.position_embedding_type.as_deref().unwrap_or("absolute");
    require(positions == "absolute", || format!("{positions} position embeddings"))?;
    require(bert.is_decoder != Some(true), || "causal attention".into())?;
    Ok(bert)
}

/// A model with no pooling file gets the mean, as in sentence-transformers.
fn read_pooling(files: &mut Files, has_prompts: bool) -> Result<Pooling, ModelError> {
    let Some(config) = files.json::<BTreeMap<String, Value>>(POOLING)? else { return Ok(Pooling::Mean) };
    let pools_prompts = config.get("include_prompt") != Some(&Value::Bool(false));
    let modes: Vec<&str> = config
        .iter()
        .filter_map(|(key, value)| match value {
            Value::Bool(true) => key.strip_prefix("pooling_mode_"),
            Value::String(mode) if key == "pooling_mode" => Some(mode),
            _ => None,
        })
        .collect();
    match modes[..] {
        // The two means differ only in length, which normalising removes.
        ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => {
            require(pools_prompts || !has_prompts, || "pooling that leaves out the prompt".into())?;
            Ok(Pooling::Mean)
        }
        ["cls" | "cls_token"] => Ok(Pooling::FirstToken),
        [] => Err(invalid(POOLING, "it names no pooling mode")),
        _ => Err(ModelError::Unsupported { feature: format!("{} pooling", modes.join(" and ")) }),
    }
}
