//! Integrators and events for equations of motion.
