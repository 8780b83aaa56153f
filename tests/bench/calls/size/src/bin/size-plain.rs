//! A program that reads its flags with a table and a parser, and prints their help.

#[derive(Clone, Copy, Debug)]
#[expect(dead_code, reason = "it is only printed")]
enum Value<'a> {
    Bool(bool),
    Number(u32),
    Text(&'a str),
}

struct Flag {
    name: &'static str,
    doc: &'static str,
    default: Value<'static>,
}

static FLAGS: &[Flag] = &include!(concat!(env!("OUT_DIR"), "/table.rs"));

fn main() -> Result<(), String> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let mut values = Vec::from_iter(FLAGS.iter().map(|flag| flag.default));
    for argument in &arguments {
        let refusal = || format!("bad flag `{argument}`");
        let flag = argument.strip_prefix("--").ok_or_else(refusal)?;
        let (name, text) = flag.split_once('=').unwrap_or((flag, "true"));
        let value = &mut values[FLAGS.iter().position(|it| it.name == name).ok_or_else(refusal)?];
        *value = match value {
            Value::Bool(_) => Value::Bool(text.parse().map_err(|_| refusal())?),
            Value::Number(_) => Value::Number(text.parse().map_err(|_| refusal())?),
            Value::Text(_) => Value::Text(text),
        };
    }
    std::hint::black_box(&values);
    for Flag { name, doc, default } in FLAGS {
        println!("  --{name:30} {doc} [default: {default:?}]");
    }
    Ok(())
}
