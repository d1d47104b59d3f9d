//! Has the application's own function plan a search.

use askbook_engine::{OwnPlanner, Pending};
use askbook_fetch::js;
use askbook_protocol::{Callback, Plan, PlanRequest};

use crate::application::Call;

impl OwnPlanner for Call {
    fn plan(&self, request: PlanRequest) -> Pending<'_, Option<Plan>> {
        Box::pin(self.unless_stopped(async move {
            let _abandons = self.abandon_on_drop();
            let reply = self.request(&Callback::Plan { request: &request }).await;
            Ok(reply.ok().and_then(|plan| js::from_js(plan).ok()))
        }))
    }
}
