//! Reads which files each content plugin of a Docusaurus site excludes, without running its config.
//!
//! It takes a real parser, since other plugins have an `exclude` too, and only its place tells whose it is.

use std::collections::{BTreeMap, BTreeSet};

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    ArrayExpression, ArrayExpressionElement, AssignmentExpression, Expression, ObjectPropertyKind,
    StaticMemberExpression, VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_span::SourceType;

use super::{Generator, Project, text};
use crate::host::Files;
use crate::paths;
use crate::read::front_matter::FrontMatter;
use crate::read::reader::BookReader;

/// Each content plugin, with its default `path`.
const PLUGINS: [(&str, &str); 3] = [("docs", "docs"), ("blog", "blog"), ("pages", "src/pages")];
const EXTENSIONS: [&str; 6] = ["ts", "mts", "cts", "js", "mjs", "cjs"];
/// How many variables may lead to a value, so that a circle ends.
const MAX_DEPTH: usize = 8;

/// A project for each folder of pages of the site in `folder`, if any of them excludes files.
pub fn projects(reader: &BookReader<impl Files>, folder: &str) -> Vec<Project> {
    // Many repositories keep their site beside their docs, under this name.
    let names = ["", "website/"].map(|site| EXTENSIONS.map(|it| format!("{site}docusaurus.config.{it}")));
    let mut files = names.iter().flatten().map(|name| paths::join(folder, name));
    let Some(file) = files.find(|file| reader.files.entry(file).is_ok()) else { return Vec::new() };
    let (site, instances) = (paths::parent(&file), instances(&file, &text(reader, &file)));
    if !instances.iter().any(|it| it.is_computed || it.has_patterns()) {
        return Vec::new();
    }
    let mut projects = Vec::new();
    for instance in instances {
        let roots = instance.folders(reader.files, site).into_iter().filter_map(|it| reader.files.real_path(&it).ok());
        projects.extend(roots.map(|root| Project {
            generator: Generator::Docusaurus,
            root,
            settings: instance.settings.clone(),
            has_unread_rules: instance.is_computed,
        }));
    }
    projects
}

/// One use of a content plugin.
struct Instance {
    plugin: &'static str,
    /// `None` if it is computed.
    path: Option<String>,
    settings: FrontMatter,
    /// Whether only running the config would tell what it excludes.
    is_computed: bool,
}

impl Instance {
    fn has_patterns(&self) -> bool {
        self.settings.get("exclude").or(self.settings.get("include")).is_some()
    }

    /// Its own folder, and those of its versions and translations.
    fn folders(&self, files: &impl Files, site: &str) -> Vec<String> {
        let Some(path) = &self.path else { return Vec::from_iter(self.is_computed.then(|| site.into())) };
        let inside = |folder: String| {
            files.list(&folder).unwrap_or_default().into_iter().map(move |name| paths::join(&folder, &name))
        };
        let id = self.settings.get("id").filter(|id| *id != "default");
        let (prefix, suffix) = id.map(|id| (format!("{id}_"), format!("-{id}"))).unwrap_or_default();
        let translated = inside(paths::join(site, "i18n"))
            .map(|locale| paths::join(&locale, &format!("docusaurus-plugin-content-{}{suffix}", self.plugin)));
        let mut folders = vec![paths::join(site, path)];
        if self.plugin == "docs" {
            folders.extend(translated.chain([paths::join(site, &format!("{prefix}versioned_docs"))]).flat_map(inside));
        } else {
            folders.extend(translated);
        }
        folders
    }
}

fn instances(file: &str, text: &str) -> Vec<Instance> {
    let (allocator, mut config) = (Allocator::default(), Config::default());
    let parsed = Parser::new(&allocator, text, SourceType::from_path(file).unwrap_or_default()).parse();
    config.visit_program(allocator.alloc(parsed.program));
    let mut instances = Vec::new();
    for &(module, options) in &config.modules {
        let name = module.strip_prefix("@docusaurus/").unwrap_or(module);
        for (plugin, path) in PLUGINS {
            if name.trim_start_matches("plugin-").strip_prefix("content-") == Some(plugin) {
                instances.push(config.instance(plugin, path, &config.values(options, 0)));
            } else if name.trim_start_matches("preset-") == "classic" {
                let options = config.property(&config.values(options, 0), plugin, 0);
                if !matches!(options[..], [Some(Expression::BooleanLiteral(_))]) {
                    instances.push(config.instance(plugin, path, &options));
                }
            }
        }
    }
    if !parsed.errors.is_empty() && text.contains("exclude") {
        instances.push(Instance { plugin: "docs", path: None, settings: FrontMatter::default(), is_computed: true });
    }
    instances
}

/// What an expression may come to. `None` stands for a computed value.
type Values<'a> = Vec<Option<&'a Expression<'a>>>;

/// What is found anywhere in a config.
#[derive(Default)]
struct Config<'a> {
    variables: BTreeMap<&'a str, &'a Expression<'a>>,
    /// The variables and properties that are assigned to, or added to.
    changed: BTreeSet<&'a str>,
    /// Each `[name, options]`, which is how a preset or a plugin is given.
    modules: Vec<(&'a str, &'a Expression<'a>)>,
}

impl<'a> Config<'a> {
    fn instance(&self, plugin: &'static str, default_path: &str, options: &Values<'a>) -> Instance {
        // A spread that cannot be read seldom holds the path.
        let written = self.property(options, "path", 0).into_iter().flatten().next_back();
        let path = written.map_or(Some(default_path), string).map(Into::into);
        let (mut settings, mut is_computed) = (FrontMatter::default(), self.changed.contains("exclude"));
        for key in ["id", "include", "exclude"] {
            let items = self.items(self.property(options, key, 0), 0);
            // Our globs have no groups, such as `@(a|b)`, and need a folder to start at.
            let is_usable = |text: &&str| path.is_some() && !text.contains('|') && !text.contains("!(");
            let texts: Vec<_> = items.iter().filter_map(|&item| string(item?)).filter(is_usable).collect();
            let is_whole = texts.len() == items.len();
            is_computed |= !is_whole && key != "id";
            // Part of an `include` would hide the pages of the rest.
            if is_whole || key == "exclude" {
                texts.iter().for_each(|text| settings.add(key, text));
            }
        }
        Instance { plugin, path, settings, is_computed }
    }

    /// Looks through variables, parentheses and types. Both sides of a condition count.
    fn values(&self, expression: &'a Expression<'a>, depth: usize) -> Values<'a> {
        match expression.get_inner_expression() {
            _ if depth > MAX_DEPTH => vec![None],
            Expression::Identifier(name) if name.name == "undefined" => Vec::new(),
            inner @ Expression::Identifier(name) => match self.variables.get(name.name.as_str()) {
                Some(value) if self.changed.contains(name.name.as_str()) => {
                    [vec![None], self.values(value, depth + 1)].concat()
                }
                Some(value) => self.values(value, depth + 1),
                None => vec![Some(inner)],
            },
            Expression::ConditionalExpression(it) => {
                [self.values(&it.consequent, depth + 1), self.values(&it.alternate, depth + 1)].concat()
            }
            other => vec![Some(other)],
        }
    }

    /// What any of `objects` gives to `key`.
    fn property(&self, objects: &Values<'a>, key: &str, depth: usize) -> Values<'a> {
        let mut found = Vec::new();
        for object in objects {
            match object {
                Some(Expression::ObjectExpression(object)) => {
                    found.extend(object.properties.iter().flat_map(|property| match property {
                        ObjectPropertyKind::SpreadProperty(it) => {
                            self.property(&self.values(&it.argument, depth + 1), key, depth + 1)
                        }
                        ObjectPropertyKind::ObjectProperty(it) if it.key.is_specific_static_name(key) => {
                            self.values(&it.value, depth)
                        }
                        ObjectPropertyKind::ObjectProperty(_) => Vec::new(),
                    }));
                }
                Some(Expression::BooleanLiteral(_)) => {}
                _ => found.push(None),
            }
        }
        found
    }

    /// `values`, with each list replaced by its items.
    fn items(&self, values: Values<'a>, depth: usize) -> Values<'a> {
        let mut found = Vec::new();
        for value in values {
            let Some(Expression::ArrayExpression(list)) = value else {
                found.push(value);
                continue;
            };
            for item in &list.elements {
                let item = match item {
                    ArrayExpressionElement::SpreadElement(spread) => Some(&spread.argument),
                    _ => item.as_expression(),
                };
                found.extend(item.into_iter().flat_map(|it| self.items(self.values(it, depth + 1), depth + 1)));
            }
        }
        found
    }
}

impl<'a> Visit<'a> for Config<'a> {
    fn visit_variable_declarator(&mut self, variable: &VariableDeclarator<'a>) {
        let variable = self.alloc(variable);
        self.variables.extend(variable.id.get_identifier_name().map(|it| it.as_str()).zip(variable.init.as_ref()));
        walk::walk_variable_declarator(self, variable);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        self.changed.extend(self.alloc(assignment).left.get_identifier_name());
        walk::walk_assignment_expression(self, assignment);
    }

    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        if matches!(member.property.name.as_str(), "push" | "unshift" | "splice") {
            self.changed.extend(match &self.alloc(member).object {
                Expression::Identifier(name) => Some(name.name.as_str()),
                list => list.as_member_expression().and_then(|it| it.static_property_name()),
            });
        }
        walk::walk_static_member_expression(self, member);
    }

    fn visit_array_expression(&mut self, list: &ArrayExpression<'a>) {
        if let [name, options] = &self.alloc(list).elements[..] {
            let name = match name.as_expression() {
                // As in `require.resolve(name)`.
                Some(Expression::CallExpression(call)) => call.arguments.first().and_then(|it| it.as_expression()),
                name => name,
            };
            self.modules.extend(name.and_then(string).zip(options.as_expression()));
        }
        walk::walk_array_expression(self, list);
    }
}

fn string<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::StringLiteral(literal) => Some(literal.value.as_str()),
        Expression::TemplateLiteral(template) => Some(template.single_quasi()?.as_str()),
        _ => None,
    }
}
