//! Draws small trees, graphs and grids.

use super::style::{self, Cell, DIM, plain};
use crate::input::{Figure, GraphEdge, TreeEdge};
use crate::text;

pub fn draw(figure: &Figure) -> String {
    match figure {
        Figure::Tree { name, root, edges } => {
            let weights = if edges.iter().any(|edge| edge.weight.is_some()) {
                ", with each edge's weight in brackets"
            } else {
                ""
            };
            let mut drawing = format!("  {DIM}{}{weights}:{DIM:#}\n  {root}\n", text::escape(name));
            // Saved results may have been edited, and a cycle would never end.
            let mut reached = std::collections::HashSet::from([*root]);
            let edges: Vec<TreeEdge> =
                edges.iter().filter(|edge| reached.insert(edge.child)).cloned().collect();
            branches(&edges, *root, "  ", &mut drawing);
            drawing
        }
        Figure::Graph { name, directed, edges, .. } => {
            let arrow = if *directed { "→" } else { "─" };
            let drawn = |edge: &GraphEdge| {
                let weight =
                    edge.weight.as_ref().map_or(String::new(), |weight| format!(" ({weight})"));
                format!("{} {arrow} {}{weight}", edge.from, edge.to)
            };
            let lines = edges.chunks(6).map(|line| {
                format!("  {}\n", line.iter().map(drawn).collect::<Vec<_>>().join(",  "))
            });
            format!("  {DIM}{}:{DIM:#}\n{}", text::escape(name), lines.collect::<String>())
        }
        Figure::Grid { name, rows } => {
            let numbers =
                (1..=rows.first().map_or(0, Vec::len)).map(|column| (DIM, column.to_string()));
            let header = std::iter::once((DIM, text::escape(name))).chain(numbers).collect();
            let row = |(index, cells): (usize, &Vec<String>)| {
                std::iter::once((DIM, (index + 1).to_string()))
                    .chain(cells.iter().map(|cell| plain(text::escape(cell))))
                    .collect()
            };
            let table: Vec<Vec<Cell>> =
                std::iter::once(header).chain(rows.iter().enumerate().map(row)).collect();
            style::table(&table, "  ")
        }
    }
}

fn branches(edges: &[TreeEdge], node: u32, margin: &str, drawing: &mut String) {
    let mut below = edges.iter().filter(|edge| edge.parent == node).peekable();
    while let Some(edge) = below.next() {
        let (fork, stem) = if below.peek().is_some() { ('├', '│') } else { ('└', ' ') };
        let line = edge.weight.as_ref().map_or("─".to_owned(), |weight| format!("─({weight})─"));
        drawing.push_str(&format!("{margin}{fork}{line} {}\n", edge.child));
        branches(
            edges,
            edge.child,
            &format!("{margin}{stem}{} ", " ".repeat(line.chars().count())),
            drawing,
        );
    }
}
