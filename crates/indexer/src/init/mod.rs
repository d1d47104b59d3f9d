//! Adds Askbook to a site. The whole [`Plan`] is made before any file is written, so a refusal leaves nothing behind.

mod docusaurus;
mod generator;
mod mdbook;
mod mkdocs;
mod plan;
mod proxy;
mod recipes;
mod script;
mod site;
mod vitepress;
mod workflow;

use askbook_protocol::Problem;
pub use generator::Generator;
pub use plan::{Change, Plan};
pub use proxy::ProxyHost;
pub use site::Site;

use crate::host::Files;

/// What to add beside the chat.
#[derive(clap::Args)]
pub struct Options {
    /// Add .github/workflows/pages.yml, which publishes the site on GitHub Pages
    #[arg(long)]
    workflow: bool,
    /// Add proxy/, a server that keeps your LLM key and takes reports [default HOST: cloudflare]
    #[arg(long, value_name = "HOST", num_args = 0..=1, default_missing_value = "cloudflare")]
    proxy: Option<ProxyHost>,
    /// The site generator to set up, if the folder has several
    #[arg(long, value_name = "NAME")]
    generator: Option<Generator>,
}

/// Works out what `site` lacks, and writes nothing.
pub fn plan(site: &Site<impl Files>, options: &Options) -> Result<Plan, Problem> {
    let mut plan = Plan::default();
    if site.nearest("node_modules/askbook").is_none() {
        plan.step("Install the askbook package in the site's folder with npm, as its README says under Install.");
    }
    let setup = match generator::detect(site, options.generator)? {
        Some((generator, marker)) => Some(generator.set_up(site, &marker, &mut plan)?),
        // The proxy serves any site.
        None if options.proxy.is_some() && !options.workflow => {
            plan.step(generator::advice(site));
            plan.step("Keep proxy/ out of what you publish.");
            None
        }
        None => return Err(Problem::new("no_generator", generator::advice(site))),
    };
    if options.workflow
        && let Some(setup) = &setup
    {
        workflow::add(site, setup, &mut plan);
    }
    match options.proxy {
        Some(host) => proxy::add(site, host, setup.as_ref(), &mut plan)?,
        None => plan.step(format!("For answers that a model writes, see {}.", site.doc("deploy.md"))),
    }
    Ok(plan)
}
