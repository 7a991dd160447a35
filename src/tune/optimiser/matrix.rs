//! The little linear algebra that CMA-ES needs. A matrix is a list of rows.

pub type Matrix = Vec<Vec<f64>>;

pub fn identity(size: usize) -> Matrix {
    let row = |row| (0..size).map(|column| f64::from(row == column)).collect();
    (0..size).map(row).collect()
}

/// Over the length of the shorter.
pub fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(x, y)| x * y).sum()
}

/// A lower triangular matrix. Each row ends at the diagonal.
pub struct Triangle(Matrix);

impl Triangle {
    /// The `A` with `A Aᵀ = matrix`. There is one if the matrix is positive definite.
    pub fn cholesky(matrix: &Matrix) -> Option<Self> {
        let mut rows = Matrix::new();
        for (index, wanted) in matrix.iter().enumerate() {
            let mut row = solve(&rows, wanted);
            let square = wanted[index] - dot(&row, &row);
            if !(square.is_finite() && square > 0.0) {
                return None;
            }
            row.push(square.sqrt());
            rows.push(row);
        }
        Some(Self(rows))
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| dot(row, vector)).collect()
    }

    /// Undoes `times`.
    pub fn solve(&self, vector: &[f64]) -> Vec<f64> {
        solve(&self.0, vector)
    }
}

/// Forward substitution.
fn solve(rows: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    let mut solution = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        solution.push((vector[index] - dot(row, &solution)) / row[index]);
    }
    solution
}
