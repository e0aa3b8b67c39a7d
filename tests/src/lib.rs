//! End-to-end tests, and equations transcribed from the literature.
