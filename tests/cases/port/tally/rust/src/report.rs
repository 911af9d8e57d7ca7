use crate::csv::Table;
use crate::date::Date;
use crate::group::{Group, Groups};
use crate::stats::{parse_number, Sample};
use crate::Error;

const KEY_WIDTH: usize = 12;

/// Pads or cuts to a width in characters.
fn fit(text: &str, width: usize) -> String {
    let text = text.replace('\n', " ");
    if text.chars().count() > width {
        text.chars().take(width - 1).chain(['~']).collect()
    } else {
        format!("{text:width$}")
    }
}

pub fn summary(table: &Table, name: &str) -> Result<(), Error> {
    let cells = table.column(name)?;
    let total = cells.len();
    let values: Vec<_> = cells.filter_map(parse_number).collect();
    println!("count {} of {total}", values.len());
    if let Some(sample) = Sample::new(values) {
        println!("mean  {:9.3}", sample.mean());
        println!("dev   {:9.3}", sample.std_dev());
        for percent in [0, 25, 50, 90, 100] {
            println!("p{percent:<4} {:9.3}", sample.percentile(percent));
        }
    }
    Ok(())
}

pub fn grouped(table: &Table, key_name: &str, value_name: &str) -> Result<(), Error> {
    let mut groups = Groups::default();
    for (key, cell) in table.column(key_name)?.zip(table.column(value_name)?) {
        if let Some(value) = parse_number(cell) {
            groups.add(key, value);
        }
    }
    for Group { key, count, sum } in groups.into_ranked() {
        let mean = sum / count as f64;
        println!("{} {count:3} {sum:9.2} {mean:9.2}", fit(key, KEY_WIDTH));
    }
    Ok(())
}

pub fn span(table: &Table, name: &str) -> Result<(), Error> {
    let dates = table
        .column(name)?
        .zip(2..)
        .map(|(text, row)| {
            text.parse().map_err(|_| Error::BadDate {
                row,
                text: text.to_owned(),
            })
        })
        .collect::<Result<Vec<Date>, _>>()?;
    if let Some((first, last)) = dates.iter().min().zip(dates.iter().max()) {
        println!("from {first}");
        println!("to   {last}");
        println!("days {}", last.ordinal() - first.ordinal() + 1);
    }
    Ok(())
}
