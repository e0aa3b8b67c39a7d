//! The equations of motion of the bundled models.
