//! Passes each request to the part that serves it.

mod later;

use std::cell::OnceCell;

use askbook_engine::history::History;
use askbook_engine::{Pending, on_demand, prefetch};
use askbook_protocol::{
    AnswerOptions, AskOptions, LaterReply, Planner, Problem, QueryOptions, RankingOptions, Reply, Request, code,
};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::application::{Application, Call};
use super::book::{Helpers, OpenBook};
use super::js::{from_js, to_js};
use super::loader::Thrift;
use super::memory_index::RuntimeIndex;
use super::model::BookModel;

type Search = for<'a> fn(&'a OpenBook, &'a str, &'a QueryOptions, &'a Call) -> Pending<'a, JsValue>;

// The widget only asks, and so need not download the code that hands hits over.
on_demand!(fn searcher() in search -> Search = |book, question, options, call| {
    Box::pin(async move { Ok(to_js(&LaterReply::Search(book.search(question, options, call).await?))) })
});

type Lookup = for<'a> fn(&'a OpenBook, &'a str, RankingOptions, &'a Call) -> Pending<'a, JsValue>;

on_demand!(fn search_box() in lookup -> Lookup = |book, text, ranking, call| {
    Box::pin(async move { Ok(to_js(&LaterReply::Lookup(book.lookup(text, ranking, call).await?))) })
});

type Report = for<'a> fn(&'a History, &'a str, Option<&'a str>) -> Pending<'a, JsValue>;

// A part of its own, since it follows every answer on a site that takes reports.
on_demand!(fn reporter() in reports -> Report = |history, turn_id, comment| {
    Box::pin(async move { Ok(to_js(&LaterReply::ReportTurn(history.report(turn_id, comment).await?))) })
});

/// What one engine holds.
pub struct Dispatcher {
    application: Application,
    book: OnceCell<OpenBook>,
    index: OnceCell<RuntimeIndex>,
}

impl Dispatcher {
    pub fn new(application: Application) -> Self {
        Self { application, book: OnceCell::new(), index: OnceCell::new() }
    }

    /// Takes a `Request` or a `LaterRequest`.
    pub async fn handle(&self, request: JsValue, call: &Call) -> Result<JsValue, Problem> {
        let Ok(first) = from_js(request.clone()) else { return later::handler().await?(self, request, call).await };
        let reply = match first {
            Request::OpenBook {
                options,
                llm,
                planner,
                qdrant,
                has_retriever,
                is_widget,
                saves_data,
                is_slow_link,
                manifest,
            } => {
                spawn_local(prefetch(llm.is_some()));
                if !is_widget {
                    spawn_local(async { _ = searcher().await });
                }
                // A mistake in the model is the author's, so it is found before any reader asks.
                let model = llm.map(|llm| BookModel::new(llm, call)).transpose()?;
                let helpers = Helpers { has_retriever, planner, is_widget };
                let plans = helpers.planner_with(model.as_ref()) != Planner::Off;
                let thrift = Thrift::of(options.encoder.unwrap_or_default(), saves_data, is_slow_link && plans);
                let book = OpenBook::new(options, helpers, qdrant, thrift, manifest, &self.application).await?;
                done(self.book.set(book))
            }
            Request::Search { question, ranking, history, queries } => {
                let options = QueryOptions { ranking, history, queries };
                return searcher().await?(self.book()?, &question, &options, call).await;
            }
            Request::Lookup { text, ranking } => return search_box().await?(self.book()?, &text, ranking, call).await,
            Request::Topics { page } => Reply::Topics(self.book()?.topics(&page.unwrap_or_default(), call).await?),
            Request::Ask { question, context, turn, sampling, llm } => {
                let options = AskOptions { context, answer: AnswerOptions { turn, sampling } };
                let turn = self.book()?.ask(&question, &options, llm, call).await?;
                // An application may export or rate it offline. The widget's own code for that is fetched late anyway.
                if !self.book()?.helpers.is_widget {
                    spawn_local(async { _ = later::handler().await });
                }
                Reply::Ask(turn)
            }
            Request::ReportTurn { turn_id, comment } => {
                return reporter().await?(self.history()?, &turn_id, comment.as_deref()).await;
            }
            Request::LoadEncoder { options } => {
                done(call.unless_stopped(self.book()?.load_encoder(options.force)).await?)
            }
            Request::ListSessions { options } => Reply::ListSessions(self.history()?.list(&options).await?),
            Request::GetSession { id } => Reply::GetSession(self.history()?.conversation(&id).await?),
        };
        Ok(to_js(&reply))
    }

    fn book(&self) -> Result<&OpenBook, Problem> {
        self.book.get().ok_or_else(not_open)
    }

    fn history(&self) -> Result<&History, Problem> {
        Ok(&self.book()?.history)
    }
}

fn done<T>(_: T) -> Reply {
    Reply::Done {}
}

fn not_open() -> Problem {
    Problem::new(code::ENGINE_FAILED, "The engine was called before anything was opened in it. Reload the page.")
}
