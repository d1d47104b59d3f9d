//! Prints the JSON Schema of all that goes into the engine and comes out of it, for `npm run protocol`.

use askbook_protocol::{Announcement, Callback, Problem, Progress, Reply, Request, RetrieverReply};
use schemars::generate::SchemaSettings;

fn main() {
    let mut inputs = SchemaSettings::draft07().for_deserialize().into_generator();
    inputs.subschema_for::<(Request, RetrieverReply)>();
    let mut outputs = SchemaSettings::draft07().for_serialize().into_generator();
    outputs.subschema_for::<(Reply, Problem, Progress, Callback, Announcement)>();
    println!("{}", serde_json::json!({ "inputs": inputs.definitions(), "outputs": outputs.definitions() }));
}
