// Accelerations from a generated `equations(x, parameters, mass, forces)` for NQ coordinates. It
// fills the lower triangle of the mass matrix, row by row.
#include "equations.h"

static constexpr int at(int row, int column) { return row * (row + 1) / 2 + column; }

// Cramer's rule for two unknowns, which divides once; else LDLᵀ, unrolled.
static inline void solve(double *m, double *f, double *a) {
    if constexpr (NQ == 2) {
        const double inverse = 1 / (m[0] * m[2] - m[1] * m[1]);
        a[0] = (m[2] * f[0] - m[1] * f[1]) * inverse;
        a[1] = (m[0] * f[1] - m[1] * f[0]) * inverse;
        return;
    }
#pragma GCC unroll 16
    for (int k = NQ - 1; k >= 0; k--) {
        const double inverse = 1 / m[at(k, k)];
#pragma GCC unroll 16
        for (int i = k - 1; i >= 0; i--) {
            const double factor = m[at(k, i)] * inverse;
#pragma GCC unroll 16
            for (int j = 0; j <= i; j++) m[at(i, j)] -= factor * m[at(k, j)];
            f[i] -= factor * f[k];
            m[at(k, i)] = factor;
        }
        f[k] *= inverse;
    }
#pragma GCC unroll 16
    for (int k = 0; k < NQ; k++) {
#pragma GCC unroll 16
        for (int i = 0; i < k; i++) f[k] -= m[at(k, i)] * f[i];
        a[k] = f[k];
    }
}

extern "C" void *setup(double *parameters) { return parameters; }

extern "C" __attribute__((flatten)) void rhs(double *parameters, const double *x, double *rates) {
    double mass[at(NQ, 0)], forces[NQ];
    equations(x, parameters, mass, forces);
    for (int i = 0; i < NQ; i++) rates[i] = x[NQ + i];
    solve(mass, forces, rates + NQ);
}
