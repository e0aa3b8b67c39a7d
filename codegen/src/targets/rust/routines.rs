//! Tapes as the methods of `Model`.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Expr, ImplItemFn, Stmt, parse_quote};

use super::block::{Block, Finished, RESERVED, number};
use super::params::Params;
use super::syntax::{self, KEYWORDS, array, count, ident, index, path};
use super::taylor;
use crate::parts::{Part, split};
use crate::program::{Layout, Program, Role, Routine, Source, Tape};
use crate::targets::interface::{Dimension, Returns, argument};
use crate::targets::labels::{Labels, formulas};
use crate::targets::names::Scope;
use crate::targets::statements::{Body, Expression, Naming, Statement};

/// A longer tape is cut into short parts. They compile in linear time, and run faster too, since
/// LLVM then has fewer values to spill.
const MAX_OPERATIONS: usize = 1000;
const PART_OPERATIONS: usize = 200;

/// More constants than these are kept in an array, since rustc finds a field by going through all.
const MAX_FIELDS: usize = 200;

/// How to inline the routine in this role. An integrator keeps its stages in registers only around an
/// inlined right-hand side, but makes some twenty copies of it.
pub fn inlining(role: Option<Role>, tape: &Tape) -> Option<Attribute> {
    match (role, tape.operations()) {
        (Some(Role::Rhs | Role::DefaultInputs), ..=80) | (Some(Role::NextTerms), ..=300) => {
            Some(parse_quote!(#[inline(always)]))
        }
        (_, ..=300) => Some(parse_quote!(#[inline])),
        _ => None,
    }
}

/// A method that runs a tape.
pub struct Signature {
    /// Its doc comment, attributes and visibility.
    pub head: TokenStream,
    pub name: String,
    /// The sizes of its result: none, its length, or its rows and columns.
    pub sizes: Vec<TokenStream>,
}

/// The sizes of a [`Signature`].
pub fn sizes(returns: Returns) -> Vec<TokenStream> {
    let dimensions = match returns {
        Returns::Scalar => vec![],
        Returns::List(length) => vec![length],
        Returns::Matrix(rows, columns) => vec![rows, columns],
    };
    let size = |dimension: Dimension| ident(dimension.words().0);
    dimensions.into_iter().map(size).map(|size| quote!(#size)).collect()
}

/// A tape, and how it is called.
struct Job<'a> {
    program: &'a Program,
    tape: &'a Tape,
    sources: Vec<Source>,
    layout: Layout,
    /// None for the setup.
    role: Option<Role>,
}

impl Job<'_> {
    /// The arguments for `sources`, after any `&self`.
    fn declare(&self, sources: &[Source], is_read: impl Fn(Source) -> bool) -> Vec<TokenStream> {
        let declare = |&source: &Source| {
            let name =
                format_ident!("{}{}", if is_read(source) { "" } else { "_" }, argument(source));
            let size = match (source, self.layout) {
                (Source::Time, _) => return quote!(#name: S),
                (Source::Parameter, _) => return quote!(#name: &Params<S>),
                (Source::Input, _) => quote!(NU),
                (Source::Acceleration, _) => quote!(NQ),
                (Source::Direction, Layout::Columns(_, columns)) => {
                    count(columns).into_token_stream()
                }
                (Source::Leading | Source::Known, _) => taylor::length(self.program, source),
                _ => quote!(NX),
            };
            quote!(#name: &[S; #size])
        };
        self.role.map(|_| quote!(&self)).into_iter().chain(sources.iter().map(declare)).collect()
    }
}

/// The type of an array of `element`s, or such an array.
fn nested(sizes: &[TokenStream], element: TokenStream) -> TokenStream {
    sizes.iter().rev().fold(element, |inner, size| quote!([#inner; #size]))
}

/// Prints the routines of one program.
pub struct Routines<'a> {
    program: &'a Program,
    params: &'a Params<'a>,
    /// The routines that are always inlined, if they are in one part.
    inlined: &'a [Role],
    labels: Labels,
    scope: Scope,
    /// The constants' names, if they are fields.
    fields: Option<Vec<String>>,
    /// The private methods that those printed so far have called for.
    pub helpers: Vec<ImplItemFn>,
    /// Whether any of them needs the type `Scratch`.
    pub uses_scratch: bool,
}

impl<'a> Routines<'a> {
    pub fn new(program: &'a Program, params: &'a Params, inlined: &'a [Role]) -> Self {
        let tables = Dimension::ALL.iter().flat_map(|d| [d.words().0, d.words().1]);
        let scope = Scope::new(KEYWORDS.split(' ').chain(RESERVED.split(' ')).chain(tables));
        let (labels, setup) = (Labels::new(program), &program.setup);
        let few = (1..=MAX_FIELDS).contains(&setup.results.len());
        let fields = (few && setup.operations() <= MAX_OPERATIONS).then(|| {
            let mut scope = Scope::new(KEYWORDS.split(' '));
            let name = |index| match labels.read(Source::Constant, index) {
                Some(label) => scope.claim(label),
                None => scope.temporary("c"),
            };
            (0..setup.results.len()).map(name).collect()
        });
        Self {
            program,
            params,
            inlined,
            labels,
            scope,
            fields,
            helpers: Vec::new(),
            uses_scratch: false,
        }
    }

    /// The constants' names, unless they are kept in the array `constants`.
    pub fn fields(&self) -> Option<&[String]> {
        self.fields.as_deref()
    }

    /// The attributes and fields of `Model`.
    pub fn storage(&self) -> (Option<TokenStream>, TokenStream) {
        let Some(fields) = &self.fields else {
            let size = count(self.program.setup.results.len());
            let unread = self.program.setup.results.is_empty().then(syntax::optional);
            return (unread, quote!(constants: [S; #size]));
        };
        let names = fields.iter().map(|name| ident(name));
        let formulas = formulas(&self.program.setup, &self.labels).into_iter();
        let docs = formulas.map(|formula| syntax::doc(formula.map(|text| syntax::code(&text))));
        (syntax::allow_names(fields.iter().map(String::as_str)), quote!(#(#docs #names: S),*))
    }

    /// `Model::new`.
    pub fn constructor(&mut self) -> ImplItemFn {
        let setup = &self.program.setup;
        let size = count(setup.results.len());
        let head = quote! {
            /// Computes all that depends on the parameters alone.
            pub
        };
        let signature = Signature { head, name: "new".into(), sizes: vec![quote!(#size)] };
        let sources = vec![Source::Parameter];
        let mut new = self.function(
            &signature,
            &Job { program: self.program, tape: setup, sources, layout: Layout::List, role: None },
        );
        new.sig.output = parse_quote!(-> Self);
        let Some(Stmt::Expr(constants, None)) = new.block.stmts.pop() else {
            unreachable!("a function ends with its result")
        };
        let fields = match (&self.fields, constants) {
            (Some(names), Expr::Array(values)) => names.iter().cloned().zip(values.elems).collect(),
            (_, array) => vec![("constants".to_string(), array)],
        };
        let mut model: syn::ExprStruct = parse_quote!(Self {});
        model.fields.extend(fields.into_iter().map(|(name, expr)| {
            let is_short = matches!(&expr, Expr::Path(local) if local.path.is_ident(&name));
            let colon_token = (!is_short).then(Default::default);
            syn::FieldValue { attrs: Vec::new(), member: ident(&name).into(), colon_token, expr }
        }));
        new.block.stmts.push(Stmt::Expr(Expr::Struct(model), None));
        new
    }

    /// The method for the routine in this role.
    pub fn method(&mut self, role: Role, signature: &Signature) -> ImplItemFn {
        let Routine { tape, layout } = &self.program.routines[&role];
        let mut job = Job {
            program: self.program,
            tape,
            sources: role.arguments().to_vec(),
            layout: *layout,
            role: Some(role),
        };
        let (Layout::Columns(..), [rows, columns]) = (layout, &signature.sizes[..]) else {
            return self.function(signature, &job);
        };
        let arguments = job.declare(&job.sources, |_| true);
        let passed = role.arguments().iter().map(|&source| ident(argument(source)));
        let (head, name) = (&signature.head, ident(&signature.name));

        job.sources.push(Source::Direction);
        let column = format_ident!("{name}_column");
        let sizes = vec![rows.clone()];
        let helper =
            self.function(&Signature { head: quote!(), name: column.to_string(), sizes }, &job);
        self.helpers.push(helper);
        parse_quote! {
            #head fn #name(#(#arguments),*) -> [[S; #columns]; #rows] {
                let mut matrix = [[S::from_f64(0.0); #columns]; #rows];
                for j in 0..#columns {
                    let mut direction = [S::from_f64(0.0); #columns];
                    direction[j] = S::from_f64(1.0);
                    for (row, entry) in matrix.iter_mut().zip(self.#column(#(#passed,)* &direction)) {
                        row[j] = entry;
                    }
                }
                matrix
            }
        }
    }

    /// Adds the routine in this role to the helpers.
    pub fn helper(&mut self, role: Role, name: &str, sizes: Vec<TokenStream>) {
        let helper = self.method(role, &Signature { head: quote!(), name: name.into(), sizes });
        self.helpers.push(helper);
    }

    fn function(&mut self, signature: &Signature, job: &Job) -> ImplItemFn {
        let is_long = job.tape.operations() > MAX_OPERATIONS;
        let (parts, scratch) =
            split(job.tape, if is_long { PART_OPERATIONS } else { MAX_OPERATIONS });
        let (sources, allows, statements) = match &parts[..] {
            [whole] => self.whole(signature, job, whole).finish(),
            _ => self.in_parts(signature, job, &parts, scratch),
        };
        let Signature { head, name, sizes } = signature;
        let arguments = job.declare(&job.sources, |source| sources.contains(&source));
        let (name, result) = (ident(name), nested(sizes, quote!(S)));
        let mut function: ImplItemFn = parse_quote!(#head fn #name(#(#arguments),*) -> #result {});
        if parts.len() == 1 && job.role.is_some_and(|role| self.inlined.contains(&role)) {
            function.attrs.push(parse_quote!(#[inline(always)]));
        } else {
            function.attrs.extend(inlining(job.role, job.tape));
        }
        function.attrs.extend(allows);
        function.block.stmts = statements;
        function
    }

    fn body(&self, job: &Job, part: &Part) -> Body {
        let mut unpacked = vec![Source::State, Source::Input, Source::Acceleration];
        unpacked.extend(self.fields.is_none().then_some(Source::Constant));
        let results = match job.role {
            Some(role) => self.labels.results(role),
            None => self.fields().unwrap_or_default(),
        };
        let naming = Naming { scope: &self.scope, labels: &self.labels, unpacked: &unpacked };
        naming.body(job.tape, part, results)
    }

    /// Only the right-hand side and its recurrence are fused, and not where they must branch just as
    /// the switches say.
    fn block(&self, job: &Job) -> Block<'_> {
        let switches = self.program.routines.get(&Role::Switches);
        let is_smooth = switches.is_none_or(|switches| switches.tape.results.is_empty());
        let fuses = match job.role {
            Some(Role::Rhs | Role::LeadingTerms) => is_smooth,
            role => role == Some(Role::NextTerms),
        };
        Block::new(self.params, self.fields(), fuses)
    }

    fn whole(&self, signature: &Signature, job: &Job, part: &Part) -> Block<'_> {
        let Body { mut statements, results, .. } = self.body(job, part);
        let mut results: Vec<_> = results.into_iter().map(|(_, result)| result).collect();
        if let ([], [result]) = (&signature.sizes[..], &mut results[..])
            && let Some(Statement::Let(name, value)) = statements.last()
            && *result == Expression::Local(name.clone())
        {
            *result = value.clone();
            statements.pop();
        }
        let mut block = self.block(job);
        block.write(&statements, &[], []);
        // A local `zero` or `one` would be bound only to be returned.
        if let ([], &[Expression::Number(only @ (0.0 | 1.0))]) =
            (&signature.sizes[..], &results[..])
        {
            block.push(Stmt::Expr(number(only), None));
            return block;
        }
        let mut results = results.iter().map(|result| block.expression(result));
        let result = match (job.layout, &signature.sizes[..]) {
            (_, []) => results.next().expect("a scalar routine has a result"),
            (_, [_, _]) if job.tape.results.is_empty() => {
                syn::parse2(nested(&signature.sizes, quote!(S::from_f64(0.0))))
                    .expect("it is an array")
            }
            (Layout::Matrix(rows, columns), _) => {
                array((0..rows).map(|_| array(results.by_ref().take(columns))))
            }
            _ => array(results),
        };
        block.push(Stmt::Expr(result, None));
        block
    }

    /// Prints each part as a helper, and gives the code that calls them in turn.
    fn in_parts(
        &mut self,
        signature: &Signature,
        job: &Job,
        parts: &[Part],
        scratch: usize,
    ) -> Finished {
        let (zero, slots) = (quote!(S::from_f64(0.0)), count(scratch));
        let mut statements: Vec<Stmt> = Vec::new();
        if scratch > 0 {
            self.uses_scratch = true;
            statements.push(parse_quote!(let mut w = Scratch { slots: [#zero; #slots] };));
        }
        let zeros = nested(&signature.sizes, zero);
        statements.push(parse_quote!(let mut out = #zeros;));
        let shared =
            [("w", quote!(Scratch<S, #slots>)), ("out", nested(&signature.sizes, quote!(S)))];
        let mut all_sources = BTreeSet::new();

        for (number, part) in (1..).zip(parts) {
            let mut body = self.body(job, part);
            body.results
                .retain(|(_, result)| !matches!(result, Expression::Number(n) if n.to_bits() == 0));
            let results = body.results.iter().map(|(place, value)| {
                let out = path(&["out"]);
                let place = match job.layout {
                    _ if signature.sizes.is_empty() => parse_quote!(*out),
                    Layout::Matrix(_, columns) => {
                        index(index(out, place / columns), place % columns)
                    }
                    _ => index(out, *place),
                };
                (place, value)
            });
            let mut block = self.block(job);
            block.write(&body.statements, &body.stores, results);
            let (read, allows, code) = block.finish();

            let sources: Vec<_> =
                job.sources.iter().copied().filter(|s| read.contains(s)).collect();
            let mut arguments = job.declare(&sources, |_| true);
            let mut passed: Vec<_> =
                sources.iter().map(|&s| ident(argument(s)).into_token_stream()).collect();
            let used = [part.loads.len() + part.stores.len() > 0, !body.results.is_empty()];
            for ((name, kind), _) in shared.iter().zip(used).filter(|(_, used)| *used) {
                let name = ident(name);
                arguments.push(quote!(#name: &mut #kind));
                passed.push(quote!(&mut #name));
            }
            let name = ident(&format!("{}_part_{number}", signature.name));
            let mut helper: ImplItemFn =
                parse_quote!(#[inline(never)] fn #name(#(#arguments),*) {});
            helper.attrs.extend(allows);
            helper.block.stmts = code;
            self.helpers.push(helper);

            let owner = if job.role.is_some() { quote!(self.) } else { quote!(Self::) };
            statements.push(parse_quote!(#owner #name(#(#passed),*);));
            all_sources.extend(sources);
        }
        statements.push(Stmt::Expr(path(&["out"]), None));
        (all_sources, Vec::new(), statements)
    }
}
