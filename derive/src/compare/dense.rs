//! The little numeric linear algebra that judging needs.

/// Entries that elimination leaves below this share of their row are rounding.
const NEGLIGIBLE: f64 = 1e-10;

/// x such that `matrix · x = rhs`, unless the matrix is singular.
pub(super) fn solve(matrix: &[Vec<f64>], rhs: &[f64]) -> Option<Vec<f64>> {
    let n = rhs.len();
    let mut rows: Vec<_> =
        matrix.iter().zip(rhs).map(|(row, &b)| [row.as_slice(), &[b]].concat()).collect();
    let columns = reduce(&mut rows, n);
    let mut x = vec![0.0; n];
    for (row, column) in rows.iter().zip(columns) {
        x[column?] = row[n] / row[column?];
    }
    x.iter().all(|x| x.is_finite()).then_some(x)
}

/// For each row that is independent of those before it, a column that shows so.
pub(super) fn pivots(matrix: &[Vec<f64>]) -> Vec<Option<usize>> {
    reduce(&mut matrix.to_vec(), matrix.first().map_or(0, Vec::len))
}

pub(super) fn rank(matrix: &[Vec<f64>]) -> usize {
    pivots(matrix).into_iter().flatten().count()
}

pub(super) fn transpose(matrix: &[Vec<f64>]) -> Vec<Vec<f64>> {
    (0..matrix.first().map_or(0, Vec::len))
        .map(|j| matrix.iter().map(|row| row[j]).collect())
        .collect()
}

/// Gauss–Jordan elimination over the first `width` columns, pivoting within each row.
fn reduce(rows: &mut [Vec<f64>], width: usize) -> Vec<Option<usize>> {
    // What has been summed into each entry, so that a cancellation is told from a small unit.
    let mut sizes: Vec<Vec<f64>> =
        rows.iter().map(|row| row.iter().map(|x| x.abs()).collect()).collect();
    let count = rows.len();
    let pivot = |k: usize| {
        let (row, size) = (rows[k].clone(), sizes[k].clone());
        let candidates = (0..width).filter(|&j| row[j].abs() > NEGLIGIBLE * size[j]);
        let column = candidates.max_by(|&a, &b| row[a].abs().total_cmp(&row[b].abs()))?;
        for i in (0..count).filter(|&i| i != k) {
            let ratio = rows[i][column] / row[column];
            for j in 0..row.len() {
                rows[i][j] -= ratio * row[j];
                sizes[i][j] = sizes[i][j].max((ratio * row[j]).abs());
            }
            rows[i][column] = 0.0;
        }
        Some(column)
    };
    (0..count).map(pivot).collect()
}
