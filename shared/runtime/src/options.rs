//! A game's options: reading them from a request, and checking them against the game type's schema.

use prost_types::value::Kind;
use prost_types::{ListValue, Struct};
use serde_json::Value;
use tonic::Status;
use turnhall_domain::game::Refusal;
use turnhall_domain::game_type::GameType;

use crate::Reason;

/// The limit on the options' JSON, since it is part of the key of a ticket's pool.
const MOST_BYTES: usize = 1500;

/// A request's options with the defaults filled in, or nothing if they are the defaults.
pub fn read(game_type: &GameType, asked: Option<&Struct>, rated: bool) -> Result<Option<Value>, Status> {
    let Some(asked) = asked.filter(|asked| !asked.fields.is_empty()) else { return Ok(None) };
    let refuse = |cause: String| Reason::InvalidOptions.because(cause);
    let asked = from_struct(asked).ok_or_else(|| refuse("`options` has a number that is not finite".to_owned()))?;
    let options = game_type.with_default_options(asked);
    check(game_type, &options).map_err(refuse)?;
    match options == *game_type.default_options() {
        true => Ok(None),
        false if rated => Err(Reason::CannotBeRated.because(Refusal::CannotBeRated)),
        false => Ok(Some(options)),
    }
}

/// Says why an object of options does not suit a game type.
pub fn check(game_type: &GameType, options: &Value) -> Result<(), String> {
    let Some(schema) = game_type.options_schema() else {
        let is_empty = options.as_object().is_some_and(|options| options.is_empty());
        return if is_empty { Ok(()) } else { Err(format!("the game type {} has no options", game_type.name())) };
    };
    if options.to_string().len() > MOST_BYTES {
        return Err(format!("`options` must take at most {MOST_BYTES} bytes as JSON"));
    }
    let validator = jsonschema::validator_for(schema).map_err(|error| format!("their schema is wrong: {error}"))?;
    validator.validate(options).map_err(|error| format!("`options{}` is wrong: {error}", error.instance_path()))
}

/// Anything but an object gives an empty one.
pub fn to_struct(object: &Value) -> Struct {
    let fields = object.as_object().into_iter().flatten();
    Struct { fields: fields.map(|(name, value)| (name.clone(), to_value(value))).collect() }
}

fn to_value(value: &Value) -> prost_types::Value {
    let kind = match value {
        Value::Null => Kind::NullValue(0),
        Value::Bool(flag) => Kind::BoolValue(*flag),
        Value::Number(number) => Kind::NumberValue(number.as_f64().unwrap_or_default()),
        Value::String(text) => Kind::StringValue(text.clone()),
        Value::Array(items) => Kind::ListValue(ListValue { values: items.iter().map(to_value).collect() }),
        Value::Object(_) => Kind::StructValue(to_struct(value)),
    };
    prost_types::Value { kind: Some(kind) }
}

/// Gives nothing if a number is not finite.
pub fn from_struct(object: &Struct) -> Option<Value> {
    object.fields.iter().map(|(name, value)| Some((name, from_value(value)?))).collect()
}

fn from_value(value: &prost_types::Value) -> Option<Value> {
    Some(match &value.kind {
        None | Some(Kind::NullValue(_)) => Value::Null,
        Some(Kind::BoolValue(flag)) => Value::Bool(*flag),
        Some(Kind::NumberValue(number)) => serde_json::Number::from_f64(*number)?.into(),
        Some(Kind::StringValue(text)) => Value::String(text.clone()),
        Some(Kind::ListValue(list)) => list.values.iter().map(from_value).collect::<Option<_>>()?,
        Some(Kind::StructValue(object)) => from_struct(object)?,
    })
}
