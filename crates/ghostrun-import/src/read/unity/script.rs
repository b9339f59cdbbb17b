//! What a script's code does to the fields that a scene stores for it, before the first frame.

use std::collections::{HashMap, HashSet};

use super::csharp::{Class, Expression, Field};
use crate::read::json::Json;

/// The methods that Unity calls before the first frame, in the order in which it calls them.
const STARTERS: [&str; 3] = ["Awake", "OnEnable", "Start"];
/// Unity's own base classes, which say nothing about the game.
const ENGINE_CLASSES: [&str; 2] = ["MonoBehaviour", "ScriptableObject"];

pub struct Script {
    /// The script's class, then its base class, and so on for as long as the project has their code.
    lineage: Vec<Class>,
    /// The present name of each field that had another, by that former name.
    renamed: HashMap<String, String>,
}

impl Script {
    pub fn new(lineage: Vec<Class>) -> Self {
        let fields = || lineage.iter().flat_map(|class| &class.fields);
        let present: HashSet<_> =
            fields().filter(|field| field.is_serialized).map(|field| &field.name).collect();
        let renamed = fields()
            .flat_map(|field| field.former_names.iter().map(|former| (former.clone(), field.name.clone())))
            .filter(|(former, _)| !present.contains(former))
            .collect();
        Self { lineage, renamed }
    }

    /// The game's classes that the script inherits from, nearest first.
    pub fn bases(&self) -> impl Iterator<Item = String> {
        let bases = self.lineage.iter().filter_map(|class| class.base.clone());
        bases.filter(|base| !ENGINE_CLASSES.contains(&base.as_str()))
    }

    /// The name of the field that a file calls `name`.
    pub fn current_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.get(name).map_or(name, String::as_str)
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.lineage.iter().flat_map(|class| &class.fields)
    }

    /// Gives the stored fields their present names, and adds those that the file lacks, as Unity does when it
    /// loads the file.
    pub fn load(&self, stored: &mut Json) {
        let Some(stored) = stored.as_object_mut() else { return };
        for field in self.fields().filter(|field| field.is_serialized) {
            let former_names = field.former_names.iter().filter(|&name| self.renamed.contains_key(name));
            let former = former_names.filter_map(|name| stored.remove(name)).next();
            let initial = match &field.initialiser {
                Some(Expression::Literal(value)) => Some(value.clone()),
                _ => None,
            };
            if let Some(value) = former.or(initial) {
                stored.entry(&field.name).or_insert(value);
            }
        }
    }

    /// The fields whose values at the first frame come from the code and not from `stored`. They are constants,
    /// numbers whose initialiser is not a literal, and numbers that the script sets as it starts.
    pub fn values_from_code(&self, stored: &Json) -> Vec<(&str, Expression)> {
        let mut values = HashMap::<&str, Expression>::new();
        // An expression that only names another field has that field's value.
        let resolved = |expression: &Expression, values: &HashMap<&str, Expression>| {
            let named = |name: &str| match values.get(name) {
                Some(Expression::Literal(value)) => Some(value.clone()),
                Some(Expression::Code(_)) => None,
                None => stored.get(name).filter(|value| value.is_string()).cloned(),
            };
            match expression {
                Expression::Literal(value) => Expression::Literal(value.clone()),
                Expression::Code(code) => {
                    named(code).map_or(Expression::Code(code.clone()), Expression::Literal)
                }
            }
        };
        let constants = self.fields().filter(|field| field.is_constant);
        let absent = self.fields().filter(|field| field.is_serialized && stored.get(&field.name).is_none());
        for field in constants.chain(absent) {
            let value = field.initialiser.as_ref().map(|initialiser| resolved(initialiser, &values));
            if let Some(value) =
                value.filter(|value| field.is_a_number || matches!(value, Expression::Literal(_)))
            {
                values.entry(&field.name).or_insert(value);
            }
        }
        let numbers = self.fields().filter(|field| field.is_serialized && field.is_a_number);
        let numbers: HashSet<_> = numbers.map(|field| &field.name).collect();
        for starter in STARTERS {
            // A method hides that of the base class, unless it calls it.
            let methods: Vec<_> =
                self.lineage.iter().filter_map(|class| class.methods.get(starter)).collect();
            let called = methods.split_inclusive(|method| !method.calls_base).next().unwrap_or_default();
            for (name, value) in called.iter().rev().flat_map(|method| &method.assignments) {
                if numbers.contains(name) {
                    values.insert(name, resolved(value, &values));
                }
            }
        }
        let mut values = Vec::from_iter(values);
        values.sort_by_key(|&(name, _)| name);
        values
    }
}
