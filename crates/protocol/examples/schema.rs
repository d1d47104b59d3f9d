//! Prints the JSON Schema of all that goes into the engine and the indexer, and comes out of them. The build makes TypeScript of it.

use askbook_protocol::indexing::{self, IndexJob, Report};
use askbook_protocol::*;
use schemars::generate::SchemaSettings;

fn main() {
    let mut inputs = SchemaSettings::default().for_deserialize().into_generator();
    inputs.subschema_for::<(Request, LaterRequest, RetrieverReply, Plan, IndexJob)>();
    // What callers write, and the library takes apart into requests.
    inputs.subschema_for::<(LlmEndpoint, SearchOptions, AskOptions, AnswerOptions, NewSession)>();
    inputs.subschema_for::<(MemoryIndexOptions, BuildPromptOptions, RateOptions)>();
    let mut outputs = SchemaSettings::default().for_serialize().into_generator();
    outputs
        .subschema_for::<(Reply, LaterReply, Problem, Progress, Callback, Announcement, indexing::Progress, Report)>();
    println!("{}", serde_json::json!({ "inputs": inputs.definitions(), "outputs": outputs.definitions() }));
}
