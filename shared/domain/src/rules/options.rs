use serde_json::{Map, Value};

/// An object of options, with the `default` of each property of the schema that it lacks, and its keys sorted.
pub(crate) fn with_defaults(schema: Option<&Value>, options: Value) -> Value {
    let mut options = if let Value::Object(options) = options { options } else { Map::new() };
    for (name, property) in schema.and_then(|schema| schema["properties"].as_object()).into_iter().flatten() {
        if let Some(default) = property.get("default") {
            options.entry(name).or_insert_with(|| default.clone());
        }
    }
    let mut options = Value::Object(options);
    options.sort_all_objects();
    with_whole_numbers(&mut options);
    options
}

/// Protobuf has only doubles, and `3.0` is neither equal to `3` nor an integer to the rules.
fn with_whole_numbers(value: &mut Value) {
    const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match value {
        Value::Array(items) => items.iter_mut().for_each(with_whole_numbers),
        Value::Object(fields) => fields.values_mut().for_each(with_whole_numbers),
        _ => {
            if let Some(number) = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < LARGEST_EXACT)
            {
                *value = (number as i64).into();
            }
        }
    }
}
