//! Reads the object that a JavaScript or TypeScript config exports, without running it.
//!
//! It takes a real parser: a comment, a string or a nested option can look like `plugins`, and a wrong guess would drop
//! an author's plugin.

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    AssignmentExpression, Declaration, ExportDefaultDeclarationKind, Expression, FunctionBody, ImportDeclaration,
    ImportDeclarationSpecifier, ObjectExpression, ObjectPropertyKind, ReturnStatement, Statement,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType};

/// How many names and functions may lead to a value, so that a circle ends.
const MAX_STEPS: usize = 16;

/// What a config says of one key.
pub enum Setting<'a> {
    Absent,
    Written(&'a Expression<'a>),
    /// Only running the config would tell.
    Computed,
}

pub struct Config<'a> {
    /// The exported object, if it is written out in this file.
    pub object: Option<&'a ObjectExpression<'a>>,
    /// The statements of the file, and then of the function that returns the object.
    scope: Vec<&'a Statement<'a>>,
    survey: Survey<'a>,
}

impl<'a> Config<'a> {
    /// `None` if `text` has a syntax error.
    pub fn parse(allocator: &'a Allocator, file: &str, text: &'a str) -> Option<Self> {
        let parsed = Parser::new(allocator, text, SourceType::from_path(file).ok()?).parse();
        if !parsed.errors.is_empty() {
            return None;
        }
        let program = &*allocator.alloc(parsed.program);
        let mut survey = Survey { text, ..Survey::default() };
        survey.visit_program(program);
        let mut config = Self { object: None, scope: program.body.iter().collect(), survey };
        config.object = program.body.iter().rev().find_map(|it| config.exported(it)).and_then(|it| config.follow(it));
        Some(config)
    }

    /// Whether the code imports `module`'s default export, or has its name as a value. Comments and types do not count.
    pub fn uses(&self, module: &str) -> bool {
        self.survey.strings.contains(&module)
    }

    /// The value at `keys`, such as `["sitemap", "hostname"]`.
    pub fn get(&self, keys: &[&str]) -> Setting<'a> {
        let (mut object, mut setting) = (self.object, Setting::Computed);
        for key in keys {
            setting = object.map_or(Setting::Computed, |object| self.property(object, key));
            object = match setting {
                Setting::Written(Expression::ObjectExpression(inner)) => Some(inner),
                Setting::Written(_) => None,
                _ => break,
            };
        }
        setting
    }

    /// The value at `keys`, if it is a plain string.
    pub fn string(&self, keys: &[&str]) -> Option<String> {
        let Setting::Written(value) = self.get(keys) else { return None };
        string(value).map(Into::into)
    }

    fn property(&self, object: &'a ObjectExpression<'a>, key: &str) -> Setting<'a> {
        if self.survey.assigns(key) {
            return Setting::Computed;
        }
        // The last one wins, and a spread or a computed key may be any.
        for property in object.properties.iter().rev() {
            let ObjectPropertyKind::ObjectProperty(property) = property else { return Setting::Computed };
            let Some(name) = property.key.static_name() else { return Setting::Computed };
            if name == key {
                return self.resolve(&property.value).map_or(Setting::Computed, Setting::Written);
            }
        }
        Setting::Absent
    }

    fn exported(&self, statement: &'a Statement<'a>) -> Option<Value<'a>> {
        match statement {
            Statement::ExportDefaultDeclaration(export) => match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                    function.body.as_deref().map(Value::Function)
                }
                other => other.as_expression().map(Value::Expression),
            },
            Statement::ExpressionStatement(statement) => {
                let Expression::AssignmentExpression(assignment) = &statement.expression else { return None };
                let is_export = assignment.left.span().source_text(self.survey.text) == "module.exports";
                is_export.then_some(Value::Expression(&assignment.right))
            }
            _ => None,
        }
    }

    /// The object that `value` is, or that it returns.
    fn follow(&mut self, mut value: Value<'a>) -> Option<&'a ObjectExpression<'a>> {
        for _ in 0..MAX_STEPS {
            value = match value {
                Value::Function(body) => {
                    self.scope.extend(&body.statements);
                    Value::Expression(only_return(body)?)
                }
                Value::Expression(expression) => match self.resolve(expression)? {
                    Expression::ObjectExpression(object) => return Some(object),
                    Expression::Identifier(name) => self.declared(&name.name)?,
                    Expression::FunctionExpression(function) => Value::Function(function.body.as_deref()?),
                    Expression::ArrowFunctionExpression(arrow) => {
                        arrow.get_expression().map_or(Value::Function(&arrow.body), Value::Expression)
                    }
                    _ => return None,
                },
            };
        }
        None
    }

    /// Looks through variables, parentheses, types, `defineConfig(…)` and a list's `.filter(Boolean)`.
    fn resolve(&self, mut expression: &'a Expression<'a>) -> Option<&'a Expression<'a>> {
        for _ in 0..MAX_STEPS {
            let inner = expression.get_inner_expression();
            expression = match inner {
                Expression::Identifier(name) => match self.declared(&name.name)? {
                    Value::Expression(value) => value,
                    Value::Function(_) => return Some(inner),
                },
                Expression::CallExpression(call) => {
                    match (call.callee_name()?, call.arguments.first()?.as_expression()?) {
                        ("defineConfig" | "defineConfigWithTheme", config) => config,
                        ("filter", test) if test.is_specific_id("Boolean") => call.callee.get_member_expr()?.object(),
                        _ => return None,
                    }
                }
                _ => return Some(inner),
            };
        }
        None
    }

    /// What `name` is declared as, unless it is given another value later.
    fn declared(&self, name: &str) -> Option<Value<'a>> {
        if self.survey.assigns(name) {
            return None;
        }
        self.scope.iter().rev().find_map(|statement| {
            let declaration = match statement {
                Statement::ExportNamedDeclaration(export) => export.declaration.as_ref(),
                _ => statement.as_declaration(),
            };
            match declaration? {
                Declaration::FunctionDeclaration(function) if function.name()? == name => {
                    function.body.as_deref().map(Value::Function)
                }
                Declaration::VariableDeclaration(variables) => {
                    let mut variables = variables.declarations.iter();
                    let own = variables.find(|it| it.id.get_identifier_name().is_some_and(|own| own == name))?;
                    own.init.as_ref().map(Value::Expression)
                }
                _ => None,
            }
        })
    }
}

enum Value<'a> {
    Expression(&'a Expression<'a>),
    Function(&'a FunctionBody<'a>),
}

fn string<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::StringLiteral(literal) => Some(literal.value.as_str()),
        Expression::TemplateLiteral(template) => Some(template.single_quasi()?.as_str()),
        _ => None,
    }
}

/// What a function returns, if it has one `return` and that is under no condition.
fn only_return<'a>(body: &'a FunctionBody<'a>) -> Option<&'a Expression<'a>> {
    struct Returns(usize);
    impl<'a> Visit<'a> for Returns {
        fn visit_return_statement(&mut self, _: &ReturnStatement<'a>) {
            self.0 += 1;
        }
        // Those of an inner function are its own.
        fn visit_function_body(&mut self, _: &FunctionBody<'a>) {}
    }
    let mut returns = Returns(0);
    returns.visit_statements(&body.statements);
    body.statements.iter().find_map(|statement| match statement {
        Statement::ReturnStatement(statement) if returns.0 == 1 => statement.argument.as_ref(),
        _ => None,
    })
}

/// What is found anywhere in a file.
#[derive(Default)]
struct Survey<'a> {
    text: &'a str,
    strings: Vec<&'a str>,
    /// The left side of each assignment.
    targets: Vec<&'a str>,
}

impl Survey<'_> {
    /// Whether a variable or any object's property of this name is assigned to.
    fn assigns(&self, name: &str) -> bool {
        let last_word =
            |target: &&str| target.rsplit(['.', '[', ']', '\'', '"']).find(|it| !it.is_empty()) == Some(name);
        self.targets.iter().any(last_word)
    }
}

impl<'a> Visit<'a> for Survey<'a> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.strings.extend(string(expression));
        walk::walk_expression(self, expression);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        self.targets.push(assignment.left.span().source_text(self.text));
        walk::walk_assignment_expression(self, assignment);
    }

    fn visit_import_declaration(&mut self, import: &ImportDeclaration<'a>) {
        let mut names = import.specifiers.iter().flatten();
        if names.any(|name| matches!(name, ImportDeclarationSpecifier::ImportDefaultSpecifier(_))) {
            self.strings.push(import.source.value.as_str());
        }
    }
}
