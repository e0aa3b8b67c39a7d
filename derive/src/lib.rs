//! Derives and compares Euler–Lagrange equations.
