//! What a question's own words say of it, with no model and no search. The lists are fullest for English.

mod place;
mod small_talk;

pub(crate) use place::{Place, Scope};
pub(crate) use small_talk::small_talk;
