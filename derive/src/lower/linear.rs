//! Linear algebra on lowered values. Rotations stay whole for as long as they can.

use std::rc::Rc;

use eulagrange_language::Shape;

use super::space::{Frame, Vector};
use super::{Lowering, Value};
use crate::graph::Node;

impl Lowering<'_> {
    /// A value's numbers in the world's axes, row by row.
    pub(super) fn entries(&mut self, value: &Value) -> Rc<[Node]> {
        match *value {
            Value::Scalar(node) => Rc::new([node]),
            Value::Vector(vector) => self.space.components(self.graph, vector, Frame::WORLD),
            Value::Matrix(ref entries, _) => Rc::clone(entries),
            Value::Rotation(frame, n) => (0..n)
                .flat_map(|i| {
                    let axis = self.space.axis(Frame::WORLD, i, n);
                    self.space.components(self.graph, axis, frame).to_vec()
                })
                .collect(),
        }
    }

    pub(super) fn shaped(&mut self, shape: Shape, entries: &[Node]) -> Value {
        let on_diagonal =
            |i: usize, n: usize| if i.is_multiple_of(n + 1) { Node::ONE } else { Node::ZERO };
        match shape {
            Shape::Scalar => Value::Scalar(entries[0]),
            Shape::Vector(_) => Value::Vector(self.space.vector(Frame::WORLD, entries)),
            Shape::Matrix(rows, n @ (2 | 3))
                if rows == n && (0..n * n).all(|i| entries[i] == on_diagonal(i, n)) =>
            {
                Value::Rotation(Frame::WORLD, n)
            }
            Shape::Matrix(_, columns) => Value::Matrix(entries.into(), columns),
        }
    }

    pub(super) fn negative(&mut self, a: &Value) -> Value {
        let minus_one = Value::Scalar(self.graph.neg(Node::ONE));
        self.product(&minus_one, a)
    }

    pub(super) fn sum(&mut self, a: &Value, b: &Value, shape: Shape) -> Value {
        if let (&Value::Vector(a), &Value::Vector(b)) = (a, b) {
            return Value::Vector(self.space.add(self.graph, a, b));
        }
        let (a, b) = (self.entries(a), self.entries(b));
        let sums: Vec<_> = a.iter().zip(b.iter()).map(|(&a, &b)| self.graph.add(a, b)).collect();
        self.shaped(shape, &sums)
    }

    pub(super) fn product(&mut self, a: &Value, b: &Value) -> Value {
        match (a, b) {
            (&Value::Scalar(a), &Value::Scalar(b)) => Value::Scalar(self.graph.mul(a, b)),
            (&Value::Scalar(factor), other) | (other, &Value::Scalar(factor)) => match *other {
                Value::Vector(vector) => {
                    Value::Vector(self.space.scale(self.graph, factor, vector))
                }
                _ => {
                    let scaled =
                        self.entries(other).iter().map(|&x| self.graph.mul(factor, x)).collect();
                    Value::Matrix(scaled, columns(other))
                }
            },
            (&Value::Rotation(a, n), &Value::Rotation(b, _)) => {
                Value::Rotation(self.space.compose(self.graph, a, b), n)
            }
            (&Value::Rotation(frame, _), &Value::Vector(vector)) => {
                Value::Vector(self.space.rotate(self.graph, frame, vector))
            }
            _ => {
                let transposed = self.transpose(b);
                let (left, right, n) = (self.entries(a), self.entries(&transposed), columns(a));
                let pairs =
                    left.chunks(n).flat_map(|row| right.chunks(n).map(move |column| (row, column)));
                let entries: Vec<_> =
                    pairs.map(|(row, column)| self.graph.dot(row, column)).collect();
                match b {
                    Value::Vector(_) => self.shaped(Shape::Vector(entries.len()), &entries),
                    _ => Value::Matrix(entries.into(), columns(b)),
                }
            }
        }
    }

    pub(super) fn transpose(&mut self, a: &Value) -> Value {
        match *a {
            Value::Rotation(frame, n) => Value::Rotation(self.space.invert(self.graph, frame), n),
            Value::Matrix(ref entries, n) => {
                let transposed = (0..n).flat_map(|j| entries.iter().copied().skip(j).step_by(n));
                Value::Matrix(transposed.collect(), entries.len() / n)
            }
            _ => a.clone(),
        }
    }

    pub(super) fn dot(&mut self, a: &Value, b: &Value) -> Node {
        let frame = self.space.meeting(vector(a), vector(b));
        let [a, b] = [a, b].map(|v| self.space.components(self.graph, vector(v), frame));
        self.graph.dot(&a, &b)
    }

    pub(super) fn cross(&mut self, a: &Value, b: &Value) -> Value {
        let frame = self.space.deeper(vector(a), vector(b));
        let [a, b] = [a, b].map(|v| self.space.components(self.graph, vector(v), frame));
        let product = self.graph.cross(&a, &b);
        if a.len() == 2 {
            Value::Scalar(product[2])
        } else {
            Value::Vector(self.space.vector(frame, &product))
        }
    }

    pub(super) fn spin(&mut self, rotation: &Value, shape: Shape) -> Value {
        let spin = if let Value::Rotation(frame, _) = *rotation {
            self.space.spin(self.graph, frame)
        } else {
            // The skew part of RᵀR' is half the sum of each row's rate across the row.
            let (entries, n) = (self.entries(rotation), columns(rotation));
            let (rates, half) = (self.rate(&entries), self.graph.ratio(1, 2));
            entries.chunks(n).zip(rates.chunks(n)).fold([Node::ZERO; 3], |sum, (row, rate)| {
                let product = self.graph.cross(rate, row);
                [0, 1, 2].map(|i| self.graph.add_product(sum[i], half, product[i]))
            })
        };
        self.shaped(shape, &spin[3 - shape.size()..])
    }
}

fn vector(value: &Value) -> Vector {
    match *value {
        Value::Vector(vector) => vector,
        _ => unreachable!("shapes are checked"),
    }
}

fn columns(value: &Value) -> usize {
    match *value {
        Value::Rotation(_, n) | Value::Matrix(_, n) => n,
        _ => unreachable!("shapes are checked"),
    }
}
