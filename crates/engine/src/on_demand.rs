//! Code that a reader downloads only when it is needed: quotations without a model, and prompts with one.
//!
//! With the `on-demand` feature, the build moves whatever only an [`on_demand!`] value leads to into a wasm of its own.

use askbook_chat::{Answer, Ask, Prompt, Source};
use askbook_protocol::{Claim, Plan, PlanRequest, Problem, PromptOptions};

/// Declares `async fn NAME() -> Result<TYPE, Problem>`, which gives a value once the wasm `PART` has been fetched.
#[cfg(feature = "on-demand")]
#[macro_export]
macro_rules! on_demand {
    ($visibility:vis fn $name:ident() in $part:ident -> $type:ty = $value:expr) => {
        $visibility async fn $name() -> Result<$type, askbook_protocol::Problem> {
            #[wasm_split_helpers::wasm_split($part, fallible)]
            fn $name() -> Result<$type, wasm_split_helpers::SplitLoaderError> {
                Ok($value)
            }
            let message = "A part of Askbook could not be loaded. Check the connection and try again, or reload the page.";
            $name().await.map_err(|_| askbook_protocol::Problem::new("wasm_unavailable", message))
        }
    };
}

/// Declares `async fn NAME() -> Result<TYPE, Problem>`, which in this build has nothing to fetch.
#[cfg(not(feature = "on-demand"))]
#[macro_export]
macro_rules! on_demand {
    ($visibility:vis fn $name:ident() in $part:ident -> $type:ty = $value:expr) => {
        $visibility async fn $name() -> Result<$type, askbook_protocol::Problem> {
            Ok($value)
        }
    };
}

/// What it takes to talk to a model.
#[derive(Clone, Copy)]
pub(crate) struct Prompting {
    pub build_prompt: fn(&Ask, &PromptOptions) -> Result<Prompt, Problem>,
    pub find_claims: fn(&str, &[Source], &str) -> Vec<Claim>,
    pub plan_prompt: fn(&PlanRequest, &str, &str, u32) -> Prompt,
    pub read_plan: fn(&str) -> Option<Plan>,
}

type Quote = fn(&Ask) -> (Vec<Source>, Answer);

on_demand!(pub(crate) fn quoting() in quotations -> Quote = askbook_chat::quote);

on_demand!(pub(crate) fn prompting() in model -> Prompting = Prompting {
    build_prompt: askbook_chat::build_prompt,
    find_claims: askbook_chat::find_claims,
    plan_prompt: askbook_chat::plan_prompt,
    read_plan: askbook_chat::read_plan,
});

/// Fetches what the first answer will need, so that it does not wait for that.
pub async fn prefetch(has_model: bool) {
    // A failure is met again, and reported, by the answer.
    _ = if has_model { prompting().await.map(drop) } else { quoting().await.map(drop) };
}
