//! Reads `OTEL_*` variables as OpenTelemetry specifies: a value that is not understood gets a warning and is ignored.

/// Each reading takes a list of names, and uses the first that has a good value.
pub struct Variables<'a> {
    lookup: &'a dyn Fn(&str) -> Option<String>,
    /// They name a variable and never quote it, since it may hold a password.
    pub warnings: Vec<String>,
}

impl<'a> Variables<'a> {
    pub fn new(lookup: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { lookup, warnings: Vec::new() }
    }

    /// The value, and the name that has it.
    pub fn text(&self, names: &[&'static str]) -> Option<(String, &'static str)> {
        names.iter().find_map(|&name| Some(((self.lookup)(name)?, name)))
    }

    pub fn parsed<T>(
        &mut self,
        names: &[impl AsRef<str>],
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        names.iter().map(AsRef::as_ref).find_map(|name| {
            let value = parse((self.lookup)(name)?.trim());
            if value.is_none() {
                self.warnings.push(format!("{name} is ignored, because it is not {expected}"));
            }
            value
        })
    }

    /// One of `choices`, in any case.
    pub fn choice(&mut self, names: &[impl AsRef<str>], choices: &[&'static str]) -> Option<&'static str> {
        let find = |text: &str| choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(text));
        self.parsed(names, &choices.join(" or "), find)
    }

    pub fn is_true(&mut self, names: &[impl AsRef<str>]) -> bool {
        self.choice(names, &["true", "false"]) == Some("true")
    }
}
